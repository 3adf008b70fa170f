// The games of the draughts family other than American checkers.
import assert from 'node:assert/strict';
import { pageTest } from './browser.js';

/** The cell in the lower left corner of the board, or the one beside it. */
const corner = (tab) => tab.board.locator('.cell').evaluateAll((cells) => cells
  .map((cell) => ({ name: cell.dataset.cell, ...cell.getBoundingClientRect().toJSON() }))
  .sort((a, b) => Math.round(b.y - a.y) || a.x - b.x)[0].name);

for (const [game, first, lowest, from, to] of [
  ['international', 'White', '46', '32', '28'], ['russian', 'White', 'a1', 'c3', 'd4'], ['brazilian', 'White', 'a1', 'g3', 'h4'],
  ['pool', 'Black', '4', '11', '15'], ['italian', 'White', '29', '21', '17'],
]) {
  pageTest(`${game} is played on its own board against the shipped model`, async (tab) => {
    await tab.newGame({ Game: game });
    await tab.ready();
    assert.equal(await corner(tab), lowest);
    assert.match(await tab.cell(from).getAttribute('aria-label'), new RegExp(`^Square ${from}, ${first} man`));
    await tab.pick(from, to);
    await tab.reaches(2);
    assert.equal((await tab.moves())[0], `${from}-${to}`);
  });
}

pageTest('a flying king takes one of two paths with the same ends, stop by stop', async (tab) => {
  await tab.playFrom('W:WK47:B14,19,29,31,42', { Black: 'human' });
  await tab.pick('47', '36');
  await tab.shows(tab.remark, 'That could be');
  await tab.pick('38', '20');
  assert.equal(await tab.board.locator('.piece.jumped').count(), 2);
  await tab.pick('36');
  await tab.reaches(1);
  assert.deepEqual(await tab.moves(), ['47x38x20x9x36']);
});

pageTest('a game on the large board is saved with its own result', async (tab) => {
  await tab.playFrom('W:W33,50:B28', { Black: 'human' });
  await tab.pick('33', '22');
  await tab.shows(tab.status, 'White wins');
  assert.match(await tab.saved(), /\[Result "2-0"\]\n\[GameType "20"\]/);
});

pageTest('a flying king may land on any square on the way to its next victim', async (tab) => {
  for (const landing of ['32', '28', '23', '19']) {
    await tab.playFrom('W:WK46:B37,14,1', { Black: 'human' });
    await tab.pick('46', landing);
    await tab.shows(tab.remark, 'The jump goes on');
    await tab.pick('5');
    await tab.reaches(1);
    assert.deepEqual(await tab.moves(), ['46x5']);
  }
});

pageTest('what was viewed before does not decide the game, which is named and can be chosen', async (tab) => {
  const title = tab.view.locator('.title');
  await tab.load('W:Wc3,e3:Bf6,Kh8');
  assert.equal(await tab.cell('h8').getAttribute('aria-label'), 'Square h8, Black king');
  await tab.load('1. cd4 fe5 2. d:f6', 'brazilian');
  await tab.shows(title, 'Brazilian draughts');
  await tab.shows(tab.view.locator('button.move'), 'd4xf6');
  for (const text of ['W:WK19,K23:B12,K28', '[Event "Problem"]\n[FEN "W:WK19,K23:B12,K28"]\n*']) {
    await tab.load(text, 'international');
    await tab.shows(title, 'International draughts');
    await tab.load(text);
    await tab.shows(title, 'Checkers');
    assert.equal(await tab.board.locator('.cell').count(), 32);
  }
});
