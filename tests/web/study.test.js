// The move tree, collections and problems.
import assert from 'node:assert/strict';
import { inView, pageTest, Tab } from './browser.js';
import { eventually } from './server.js';

const view = 'analyse';
const ANNOTATED = `[Event "Club"]
[Date "1951.04.02"]
[Result "1/2-1/2"]

{Before it all} 1. 11-15 $1 23-19 {Usual} ({Or} 1... 22-18 2. 15x22 25x18 (2... 26x17 {Rare})) 2. 8-11 1/2-1/2`;

const fileOf = (text) => ({ name: 'book.pdn', mimeType: 'text/plain', buffer: Buffer.from(text) });
const movetext = (pdn) => pdn.replace(/^\[.*\]$/gm, '').replace(/\s+/g, ' ').trim();
const plain = async (tab) => (await tab.moves()).join(' ').replace(/[!?]/g, '');
const lists = (tab, moves) => eventually(async () => await plain(tab) === moves).catch(async () => assert.equal(await plain(tab), moves));

pageTest('a file’s variations and comments are shown, and saved with those that are added', async (tab) => {
  await tab.load(ANNOTATED);
  assert.deepEqual(await tab.view.locator('.comment').allTextContents(), ['Before it all', 'Usual', 'Or', 'Rare']);
  assert.equal(await tab.view.locator('.variation .variation button').textContent(), '26x17');
  assert.equal((await tab.moves())[0], '11-15!');
  await tab.visit('26x17');
  await tab.pick('8', '11');
  await tab.reaches(5);
  await tab.view.getByLabel('Comment', { exact: true }).fill('Mine <b>');
  await tab.press('Interesting move');
  await tab.shows(tab.view.locator('.variation'), '8-11!?');
  await tab.visit('26x17');
  await tab.pick('9', '13');
  await tab.view.locator('.variation .variation .variation').waitFor();
  const saved = await tab.saved();
  assert.match(saved, /\[Date "1951.04.02"\]\n\[Result "1\/2-1\/2"\]/);
  assert.equal(movetext(saved), '{Before it all} 1. 11-15 $1 1... 23-19 {Usual} ({Or} 1... 22-18 2. 15x22 25x18 ' +
    '(2... 26x17 {Rare} 3. 8-11!? {Mine <b>} (3. 9-13))) 2. 8-11 *');
}, { view });

pageTest('variations are reached by key, promoted and deleted, and a deletion is undone', async (tab) => {
  await tab.load(ANNOTATED);
  await tab.visit('23-19');
  await tab.page.keyboard.press('ArrowDown');
  await tab.shows(tab.view.locator('button.move[aria-current]'), '22-18');
  await tab.visit('26x17');
  await tab.press('Promote');
  await lists(tab, '11-15 23-19 22-18 15x22 26x17 25x18 8-11');
  await tab.press('Make main line');
  await lists(tab, '11-15 22-18 23-19 8-11 15x22 26x17 25x18');
  await tab.visit('22-18');
  await tab.press('Delete');
  await lists(tab, '11-15 23-19 8-11');
  await tab.press('Undo');
  await lists(tab, '11-15 22-18 23-19 8-11 15x22 26x17 25x18');
  await tab.visit('11-15');
  await tab.press('Good move');
  await eventually(async () => (await tab.moves())[0] === '11-15');
  await tab.visit('26x17');
  await tab.view.getByLabel('Comment', { exact: true }).fill('');
  assert.doesNotMatch(await tab.saved(), /Rare|\$1/);
}, { view });

pageTest('work outlives a reload, its tab and the next game, and two tabs keep both versions', async (tab, context) => {
  const note = (each) => each.view.getByLabel('Comment', { exact: true });
  await tab.pick('11', '15');
  await tab.reaches(1);
  await note(tab).fill('First thought');
  await tab.page.reload();
  await tab.shows(tab.view.locator('.comment'), 'First thought');
  const other = await Tab.open(context, view);
  await other.reaches(1);
  await note(other).fill('Second thought');
  await note(tab).fill('Third thought');
  await other.page.close();
  await tab.load('1. 9-13 *');
  const later = await Tab.open(context, view);
  await later.shows(later.view.locator('button.move'), '9-13');
  for (const [row, text] of [[1, 'Third thought'], [2, 'Second thought']]) {
    await later.press('Studies');
    await later.dialog.locator('li').nth(row).getByRole('button').first().click();
    await later.shows(later.view.locator('.comment'), text);
  }
  await later.press('Studies');
  await later.dialog.getByRole('button', { name: 'Delete' }).first().click();
  assert.equal(await later.dialog.locator('li').count(), 3);
  await later.press('Delete for good');
  assert.equal(await later.dialog.locator('li').count(), 2);
}, { view });

pageTest('a game and side line that release 0.1.0 kept become a study', async (tab) => {
  await tab.ready();
  await tab.page.evaluate(() => {
    const record = { game: 'checkers', rules: {}, fen: '', actions: [{ move: '11-15' }, { move: '23-19' }], tags: {} };
    sessionStorage.clear();
    sessionStorage.analyse = JSON.stringify({ version: 1, value: { record, line: [{ move: '11-15' }, { move: '22-18' }] } });
  });
  await tab.page.reload();
  await lists(tab, '11-15 23-19 22-18');
}, { view });

const BOOK = Array.from({ length: 250 }, (_, index) => {
  const moves = index === 3 ? '1. 11-17' : ['1. 11-15 23-19 2. 8-11', '1. 11-15 22-18', '1. 9-14 22-18'][index % 3];
  return `[Event "Round ${index + 1}"]\r\n[Result "${['1-0', '1/2-1/2'][index % 2]}"]\r\n${moves} *\r\n`;
}).join('\r\n');

pageTest('every entry of a collection is reached, and changes to them are kept and saved', async (tab) => {
  const title = tab.view.locator('.title');
  await tab.loadFile(fileOf(BOOK), 2);
  await tab.pick('9', '13');
  await lists(tab, '11-15 9-13 22-18');
  await tab.press('Next entry');
  await tab.shows(title, 'Round 3');
  await tab.press('Next entry');
  await tab.shows(tab.page.locator('.notice'), /game 4.*11-17.*shown up to there/);
  await tab.shows(title, 'Round 4');
  await tab.press('Dismiss');
  await tab.press('Next entry');
  await tab.shows(title, 'Round 5');
  await tab.press('Browse');
  await tab.press('Next page');
  await tab.press('Next page');
  await tab.dialog.getByRole('button', { name: 'Game 250' }).click();
  await tab.shows(title, 'Round 250');
  await tab.page.reload();
  await tab.press('Previous entry');
  await tab.shows(title, 'Round 249');
  await tab.view.getByLabel('Entry', { exact: true }).focus();
  for (const key of ['ControlOrMeta+a', '2', 'Enter']) await tab.page.keyboard.press(key);
  await lists(tab, '11-15 9-13 22-18');
  assert.equal(await tab.saved('Save all'), BOOK.replace('1. 11-15 22-18 *', '\r\n1. 11-15 (1. 9-13) 1... 22-18 *'));
}, { view });

pageTest('the moves played from the position are shown with their results, even once the server has forgotten the file', async (tab) => {
  const rows = () => tab.view.locator('.tallies button').evaluateAll((all) => all.map((row) => row.getAttribute('aria-label')));
  await tab.loadFile(fileOf(BOOK), 1);
  await tab.shows(tab.view.locator('.explorer'), 'in 249 entries');
  assert.deepEqual(await rows(), ['11-15 in 166 games: Black won 83, 83 drawn, White won 0', '9-14 in 83 games: Black won 42, 41 drawn, White won 0']);
  let forgotten = false;
  await tab.page.route('**/api/collection/moves', (route) => {
    if (forgotten) return route.continue();
    forgotten = true;
    return route.fulfill({ status: 404, json: { error: 'there is no collection' } });
  });
  await tab.view.locator('.tallies button').first().click();
  await tab.shows(tab.view.locator('.explorer'), 'in 166 entries');
  assert.deepEqual((await rows()).map((row) => row.split(':')[0]).sort(), ['22-18 in 83 games', '23-19 in 83 games']);
  await tab.view.locator('.explorer').getByRole('button', { name: 'Round 5 ' }).click();
  await tab.shows(tab.view.locator('.title'), 'Round 5');
  await tab.reaches(1);
}, { view, allowed: /status of 404/ });

pageTest('a problem is tried against the engine, which says when the win has slipped', async (tab) => {
  const trial = tab.view.locator('.trial');
  await tab.loadFile(fileOf('[Result "1-0"]\n[FEN "B:W13:B20,K5"]\n*\n\n[Result "0-1"]\n[FEN "B:WK14,K15:BK1"]\n*\n'), 1);
  await tab.press('Try it');
  await tab.shows(trial, 'You have Black. Find the win.');
  assert.equal(await tab.view.locator('.engine').isVisible(), false);
  await tab.pick('5', '9');
  await tab.shows(trial, /5-9 lets the win slip: it is now a draw. Better is 20-24/);
  await tab.press('Take back');
  await tab.pick('20', '24');
  await tab.shows(trial, 'must capture');
  await tab.press('Hint');
  const [, from, to] = (await trial.locator('.remark', { hasText: 'Hint' }).textContent()).match(/(\d+)x(\d+)/);
  await tab.pick(from, to);
  await tab.shows(trial, 'Solved.');
  await tab.press('Next problem');
  await tab.shows(trial, 'You have White. Find the win.');
  await tab.ready();
  await tab.press('Stop and keep the moves');
  await tab.reaches(1);
  await tab.view.locator('.lines li', { hasText: 'Win' }).first().waitFor();
}, { view });

pageTest('a trial outlives a reload, another view and its tab, until it is stopped', async (tab, context) => {
  const played = (at) => at.view.locator('.trial .aside');
  await tab.load('[Result "1-0"]\n[FEN "B:W13:B20,K5"]\n*\n');
  await tab.press('Try it');
  await tab.shows(tab.view.locator('.trial'), 'Find the win.');
  await tab.pick('20', '24');
  await tab.shows(played(tab), '20-24 13-9');
  await tab.page.reload();
  await tab.shows(played(tab), '20-24 13-9');
  await tab.page.getByRole('link', { name: 'Play', exact: true }).click();
  await tab.page.getByRole('link', { name: 'Analyse' }).click();
  await tab.ready();
  assert.equal(await played(tab).textContent(), '20-24 13-9');
  const next = await Tab.open(context, view);
  await next.shows(next.view.locator('.trial'), 'You have Black. Find the win.');
  await next.pick('5', '14');
  await next.shows(next.view.locator('.trial'), 'Solved.');
  await next.press('Stop and keep the moves');
  await next.reaches(3);
  await next.page.reload();
  await next.reaches(3);
  assert.equal(await next.view.locator('.trial').isVisible(), false);
}, { view });

pageTest('a small window has the board, its steps and the file’s buttons in view', async (tab) => {
  await tab.load(ANNOTATED);
  await tab.ready();
  await tab.page.evaluate(() => scrollTo(0, 0));
  assert.ok(await inView(tab.view.locator('.board, .steps, .actions')));
}, { view, viewport: { width: 1024, height: 768 } });
