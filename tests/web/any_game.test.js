// Connect Four, which is drawn from its grid, and the games of plugins.
import assert from 'node:assert/strict';
import { pageTest } from './browser.js';

pageTest('Connect Four is played by clicking anywhere in a column', async (tab) => {
  await tab.newGame({ Game: 'connect-four', Yellow: 'human' });
  for (const [turn, cell] of ['d6', 'e1', 'd1', 'e5', 'd4', 'e3', 'd4'].entries()) {
    await tab.pick(cell);
    await tab.reaches(turn + 1);
  }
  await tab.shows(tab.status, 'Red wins');
  assert.deepEqual(await tab.moves(), ['4', '5', '4', '5', '4', '5', '4']);
  assert.equal(await tab.cell('d4').getAttribute('aria-label'), 'd4, Red, wins the game');
});

pageTest('a plugin with a grid gets a board, and the baseline for an opponent', async (tab) => {
  await tab.newGame({ Game: 'reversi' });
  await tab.ready();
  assert.deepEqual(await tab.marked('movable'), ['b4', 'c5', 'd2', 'e3']);
  await tab.pick('c5');
  await tab.reaches(2);
  await tab.ready();
  assert.equal(await tab.board.locator('.piece').count(), 6);
  await tab.press('Analyse game');
  await tab.board.locator('.arrow.search circle').waitFor({ state: 'attached' });
});

pageTest('a plugin without a grid gets its diagram and a list of moves', async (tab) => {
  await tab.newGame({ Game: 'pile', Second: 'human' });
  await tab.shows(tab.board, /^o{21}\s*$/);
  await tab.press('T3');
  await tab.shows(tab.board, /^o{18}\s*$/);
  assert.deepEqual(await tab.moves(), ['T3']);
});

pageTest('a plugin can have lines, pieces in hand and a move that removes a piece', async (tab) => {
  await tab.newGame({ Game: 'morris', Black: 'human' });
  for (const [turn, cell] of ['a7', 'a1', 'd7', 'd1'].entries()) {
    await tab.pick(cell);
    await tab.reaches(turn + 1);
  }
  assert.equal(await tab.board.locator('.lines polyline').count(), 32);
  assert.equal(await tab.cell('White').getAttribute('aria-label'), "White's hand, White man, 7 of them");
  await tab.pick('g7');
  assert.deepEqual(await tab.marked('target'), ['a1', 'd1']);
  await tab.pick('d1');
  await tab.reaches(5);
  assert.equal((await tab.moves()).at(-1), 'g7-d1');
  assert.match(await tab.cell('d1').getAttribute('aria-label'), /^d1, empty/);
});

pageTest('the dice are rolled for a person, who chooses and can take a choice back', async (tab) => {
  await tab.newGame({ Game: 'pig', Second: 'human' });
  await tab.ready();
  const rolls = await tab.moves();
  assert.match(rolls.join(' '), /^(1 )*[2-6]$/);
  assert.ok(await tab.page.getByRole('button', { name: 'Undo' }).isDisabled());
  await tab.view.getByLabel('Legal moves').getByRole('button', { name: 'hold' }).click();
  await tab.shows(tab.view.locator('.moves'), /hold.*[2-6]/);
  await tab.press('Undo');
  await tab.reaches(rolls.length);
  await tab.press('Analyse game');
  await tab.view.locator('.engine').waitFor();
  await tab.press('First position');
  await tab.shows(tab.status, 'First to roll');
  await tab.view.locator('.lines').getByRole('button', { name: 'Roll', exact: true }).waitFor();
});

pageTest('backgammon is played on its board, a die at a time', async (tab) => {
  await tab.load('r31', 'backgammon');
  await tab.press('Last position');
  await tab.pick('8', '5');
  await tab.reaches(2);
  await tab.pick('6', '5');
  await tab.shows(tab.status, 'Black to roll');
  assert.deepEqual(await tab.moves(), ['r31', '8-5', '6-5']);
  assert.match(await tab.cell('5').getAttribute('aria-label'), /White man, 2 of them/);
}, { view: 'analyse' });
