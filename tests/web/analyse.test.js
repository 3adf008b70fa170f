import assert from 'node:assert/strict';
import { pageTest, Tab } from './browser.js';

const view = 'analyse';

pageTest('a position gets chances, lines and both kinds of arrow', async (tab) => {
  await tab.view.locator('.lines li').nth(2).waitFor();
  assert.match(await tab.view.locator('.legend').textContent(), /Black \d+%Draw \d+%White \d+%/);
  assert.match(await tab.view.locator('.verdict').textContent(), /^Best play: a draw, \d+% sure\.$/);
  assert.equal(await tab.board.locator('.arrow.search').count(), 1);
  assert.ok(await tab.board.locator('.arrow.prior').count() > 0);
  await tab.load('B:WK1:BK14,K23');
  await tab.shows(tab.view.locator('.engine'), 'Tablebase: Black wins');
}, { view });

pageTest('the list of moves keeps its place, whatever the engine, the book and the review have to say', async (tab) => {
  await tab.load('1. 11-15 23-19 2. 8-11 22-17 3. 9-13 17-14 4. 10x17 19x10 5. 7x14 24-19 6. 11-16 *');
  const place = () => tab.view.locator('.moves').boundingBox();
  const first = await place();
  await tab.view.locator('.book button').first().waitFor();
  assert.deepEqual(await place(), first);
  await tab.visit('19x10');
  await tab.shows(tab.remark, 'better is 21x14');
  assert.deepEqual(await place(), first);
  await tab.visit('11-16');
  await tab.shows(tab.view.locator('.engine .search'), 'Search:');
  assert.deepEqual(await place(), first);
}, { view });

pageTest('a line is played though the engine reports in the middle of the click', async (tab) => {
  const figures = tab.view.locator('.engine .search');
  await tab.view.locator('.lines button').first().hover({ position: { x: 10, y: 10 } });
  await tab.page.mouse.down();
  // The search starts again, and its first report brings the figures back.
  await tab.view.locator('.engine').evaluate((panel) => {
    panel.querySelector('.search').remove();
    panel.querySelector('.settings').dispatchEvent(new Event('change'));
  });
  await figures.waitFor();
  await tab.page.mouse.up();
  await tab.reaches(1);
}, { view });

pageTest('names in PDN stay text, the keys step through the game, and its blunder is marked', async (tab) => {
  await tab.load('[Black "<b>x</b>"]\n[White "<img src=y>"]\n[FEN "B:W23:B9"]\n\n1. 9-14 {<i>z</i>} 23-18 2. 14x23 1-0');
  assert.equal(await tab.view.locator('.title').textContent(), 'Checkers · <b>x</b> – <img src=y> · 1-0');
  await tab.view.locator('.review circle').waitFor();
  assert.deepEqual(await tab.moves(), ['9-14', '23-18??', '14x23']);
  await tab.page.keyboard.press('ArrowRight');
  await tab.reaches(1);
  await tab.shows(tab.view.locator('.comment'), '<i>z</i>');
  await tab.page.keyboard.press('ArrowRight');
  await tab.shows(tab.remark, 'blunder; better is 23-19');
  await tab.page.keyboard.press('End');
  await tab.shows(tab.status, 'Black wins');
  await tab.page.reload();
  await tab.reaches(3);
  assert.match(await tab.saved(), /\[Black "<b>x<\/b>"\]/);
}, { view });

pageTest('a game gets the same marks and graph every time that it is loaded', async (tab, context) => {
  const game = '1. 9-13 22-18 2. 12-16 24-20 3. 8-12 25-22 4. 10-15 28-24 5. 4-8 32-28 6. 6-10 29-25 7. 10-14 18x9 8. 5x14 22-17 *';
  const reviewed = async (each) => {
    await each.load(game);
    await each.view.locator('.review[data-done="true"]').waitFor();
    return [await each.moves(), await each.view.locator('.review polyline').getAttribute('points')];
  };
  const first = await reviewed(tab);
  assert.match(first[0].join(), /\?/);
  await tab.load('1. 11-15 *');
  assert.deepEqual(await reviewed(await Tab.open(context)), first);
}, { view });

pageTest('a typo in what is pasted is named, with its cause', async (tab) => {
  await tab.ready();
  await tab.press('Load');
  for (const [text, cause] of [
    ['B:W21,2z:B1,2', "'2z' is not a square from 1 to 32"], ['B:W21,e2:B1,2', "'e2' is not a square from 1 to 32"],
    ['B:W21,33:B1,2', "'33' is not a square from 1 to 32"], ['B;W21,22:B1,2', "'b;w21,22' is not the side to move"],
    ['X:W21:B1', "not 'x'"], ['W21,22:B1,2', "'w21,22' is not the side to move"], ['B:W21,22,B1,2', "'b1' needs a colon"],
    ['1. 11-15 23-l9 2. 8-11', '23-l9'], ['ll-15 23-19 8-11', 'll-15'], ['1. 11-15 23-19 2. 1-1 22-17 3. 4-8', '1-1'],
    ['1. 11-15 23-19 2. 8-11 22-17 1. 4-8 17-13 3. 9-41', '9-41'], ['1. 11 15 23-19 2. 8-11', "As checkers, ply 1: '11'"],
    ['S:4,4,4,x,4,4,0:4,4,4,4,4,4,0', "'x'"],
  ]) {
    await tab.paste(text);
    await tab.dialog.locator('.problem:not(:empty)').first().waitFor();
    assert.ok((await tab.dialog.getByRole('alert').textContent()).includes(cause), `${text}: ${await tab.dialog.textContent()}`);
  }
  // A game opens up to its mistake.
  await tab.paste('[GameType "25"] 1. c3-d4 f6-e5 2. d4:f6 gl:e5');
  await tab.shows(tab.page.locator('.notice'), "'gl:e5'");
  await tab.shows(tab.view.locator('button.move'), 'd4:f6');
}, { view, allowed: /status of 4|'gl:e5'/ });

pageTest('a person plays on with the side to move', async (tab) => {
  await tab.playFrom('W:WK19,K23:B12,K28', {});
  await tab.shows(tab.view.locator('.seats li[aria-current]'), /You.*White/);
  await tab.pick('23', '27');
  await tab.reaches(2);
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
  await tab.load('S3 S6 N2');
  await tab.shows(tab.view.locator('button.move'), 'N2');
  await tab.load('G:a1,b1,b2,c1,c2,c3,d1,d2,d3,d4:n1,n2,n3,n4,o1,o2,o3,p1,p2,q1:0');
  await tab.shows(tab.status, 'Green to move');
  await tab.load(' [FEN "w:bk1,2:wk30."]\r\n');
  await tab.shows(tab.status, 'White to move');
}, { view });
