import assert from 'node:assert/strict';
import { pageTest } from './browser.js';

const view = 'analyse';

pageTest('a position gets chances, lines and both kinds of arrow', async (tab) => {
  await tab.view.locator('.lines li').nth(2).waitFor();
  assert.match(await tab.view.locator('.legend').textContent(), /Black \d+%Draw \d+%White \d+%/);
  assert.equal(await tab.board.locator('.arrow.search').count(), 1);
  assert.ok(await tab.board.locator('.arrow.prior').count() > 0);
  await tab.load('B:WK1:BK14,K23');
  await tab.shows(tab.view.locator('.engine'), 'Tablebase: Black wins');
}, { view });

pageTest('names in PDN stay text, the keys step through the game, and its blunder is marked', async (tab) => {
  await tab.load('[Black "<b>x</b>"]\n[White "<img src=y>"]\n[FEN "B:W23:B9"]\n\n1. 9-14 {<i>z</i>} 23-18 2. 14x23 1-0');
  assert.equal(await tab.view.locator('.title').textContent(), '<b>x</b> – <img src=y> · 1-0');
  await tab.view.locator('.review circle').waitFor();
  assert.deepEqual(await tab.moves(), ['9-14', '23-18??', '14x23']);
  await tab.page.keyboard.press('ArrowRight');
  await tab.shows(tab.remark, '<i>z</i>');
  await tab.page.keyboard.press('ArrowRight');
  await tab.shows(tab.remark, 'blunder; better is 23-19');
  await tab.page.keyboard.press('End');
  await tab.shows(tab.status, 'Black wins');
  await tab.page.reload();
  await tab.reaches(3);
  assert.match(await tab.saved(), /\[Black "<b>x<\/b>"\]/);
}, { view });

pageTest('a side line leaves the game as it was', async (tab) => {
  await tab.load('1. 11-15 23-19 2. 8-11 *');
  await tab.press('Next move');
  await tab.reaches(1);
  await tab.pick('22', '18');
  await tab.shows(tab.remark, 'A side line');
  assert.match(await tab.saved(), /1\. 11-15 22-18 \*/);
  await tab.press('Back to the game');
  await tab.view.locator('[data-turns="3"]').waitFor();
  assert.match((await tab.moves()).join(' '), /^11-15 23-19 8-11$/);
}, { view });

pageTest('a position is set up piece by piece, and one that is none is refused', async (tab) => {
  await tab.ready();
  await tab.press('Set up');
  await tab.press('Clear');
  await tab.cell('30').click();
  await tab.view.getByRole('radio', { name: 'White king' }).check();
  await tab.cell('14').click();
  await tab.press('Done');
  await tab.shows(tab.view.locator('.problem'), '30');
  await tab.cell('30').click();
  await tab.view.getByRole('radio', { name: 'Black man' }).check();
  await tab.cell('5').click();
  await tab.view.getByLabel('To move').selectOption('White');
  await tab.press('Done');
  await tab.shows(tab.status, 'White to move');
  assert.equal(await tab.view.getByLabel('FEN of this position').inputValue(), 'W:WK14,K30:B5');
}, { view, allowed: /status of 422/ });

pageTest('a pasted position picks its game', async (tab) => {
  await tab.load('N:3,3,3,3,3,3,0:3,3,3,3,3,3,0');
  await tab.shows(tab.status, 'North to move');
  await tab.load('G:a1,b1,b2,c1,c2,c3,d1,d2,d3,d4:n1,n2,n3,n4,o1,o2,o3,p1,p2,q1:0');
  await tab.shows(tab.status, 'Green to move');
  await tab.load(' [FEN "w:bk1,2:wk30."]\r\n');
  await tab.shows(tab.status, 'White to move');
}, { view });
