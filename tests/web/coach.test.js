import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pageTest, PHONE, server } from './browser.js';

const view = 'analyse';
const narrow = { ...PHONE, viewport: { width: 320, height: 568 } };

/** Whether it is on the screen, with nothing over it. */
const seen = (locator) => locator.evaluate((node) => {
  const { left, top, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
});
const scrollDown = (tab) => tab.page.evaluate(() => scrollTo(0, 9999));

function saved(name, text) {
  writeFileSync(join(server.folder, name), text);
  return join(server.folder, name);
}

pageTest('the book names the opening, and a mistake has its reason and can be retried', async (tab) => {
  await tab.view.locator('.book button', { hasText: '11-15 sound' }).click();
  await tab.shows(tab.status, 'Old Faithful');
  await tab.load('1. 11-15 23-18 2. 9-14 18x11 3. 8x15 21-17 4. 14x21 24-20 *');
  const lessons = tab.view.locator('.lessons');
  await tab.shows(lessons, /3\.\.\. 21-17\?\?.*Better is.*It allows 14x21, which wins a piece/);
  await lessons.getByLabel('Mistakes of').selectOption('Black');
  assert.doesNotMatch(await lessons.locator('ol').textContent(), /21-17/);
  await lessons.getByLabel('Mistakes of').selectOption('White');
  await tab.press('Retry 3... 21-17');
  await tab.shows(tab.view.locator('.attempt'), 'You have White');
  await tab.pick('21', '17');
  await tab.shows(tab.remark, 'lets the draw slip');
  await tab.load('1. 9-14 *');
  await tab.view.locator('.trial').waitFor({ state: 'hidden' });
}, { view });

pageTest('a problem shows its own text, and the next is tried only when that is asked', async (tab) => {
  const entry = (text) => `[FEN "W:W23:B14"] {${text}} 1... 23-19 {the secret} *\n`;
  await tab.loadFile(saved('book.pdn', ['First task', 'Second task', 'Third task'].map(entry).join('')), 1);
  const trial = tab.view.locator('.trial');
  await tab.press('Try it');
  await tab.shows(trial, 'First task');
  assert.doesNotMatch(await trial.textContent(), /secret/);
  await tab.press('Next problem');
  await tab.shows(trial, 'Second task');
  await tab.press('Next entry');
  await trial.waitFor({ state: 'hidden' });
}, { view });

pageTest('every game with a position can be reached, and filtered', async (tab) => {
  const games = Array.from({ length: 50 }, (_, index) =>
    `[Black "${index % 2 ? 'Lee' : 'Kim'}"] [White "Bo"] [Date "${1950 + index}.01.01"] [Result "${index < 5 ? '1-0' : '0-1'}"] 1. 11-15 *\n`);
  await tab.loadFile(saved('many.pdn', games.join('')), 1);
  const list = tab.view.locator('.sightings');
  await tab.shows(list, '1 to 20 of 50');
  await tab.press('Later games');
  await tab.press('Later games');
  await tab.shows(list, /41 to 50 of 50.*Game 50/);
  await list.getByLabel('Player').fill('lee');
  await tab.shows(list, 'of 25');
  await list.getByLabel('Year').fill('1950-59');
  await tab.shows(list, '1 to 5 of 5');
  await list.getByLabel('Result').selectOption('1-0');
  await tab.shows(list, '1 to 2 of 2');
}, { view });

pageTest('line breaks in a comment outlive a save, and studies have names of their own', async (tab) => {
  const comment = `${'A long first line. '.repeat(7)}Its end.\n[Second "line"]\n\nThird`;
  await tab.load('1. 11-15 23-19 *');
  await tab.view.getByLabel('Comment', { exact: true }).fill(comment);
  await tab.load((await tab.saved()).replace('23-19', '22-18'));
  assert.equal(await tab.view.getByLabel('Comment', { exact: true }).inputValue(), comment);
  await tab.press('Studies');
  await tab.shows(tab.dialog, /11-15 22-18.*11-15 23-19/);
}, { view });

pageTest('an error gives the remedy of the page, and the focus outlives a dialog', async (tab) => {
  await tab.press('Load');
  await tab.paste('[Game "go"] [Event "a"] 1. q16 *');
  await tab.shows(tab.dialog.locator('.problem'), /plugin/);
  assert.doesNotMatch(await tab.dialog.textContent(), /--/);
  await tab.page.keyboard.press('Escape');
  await tab.press('Play on');
  await tab.agree({});
  await tab.page.locator('section[aria-label="Play"]:focus-within').waitFor();
}, { view, allowed: /422/ });

pageTest('the adaptive level steps down after a loss, and stays there', async (tab) => {
  await tab.newGame({ 'White’s level': 'adaptive' });
  await tab.shows(tab.view.locator('.seats'), '(Beginner)');
  await tab.press('Resign');
  await tab.press('Yes, resign');
  await tab.press('Rematch');
  await tab.shows(tab.view.locator('.seats'), '(Learner)');
  await tab.page.reload();
  await tab.newGame({});
  await tab.shows(tab.view.locator('.seats'), '(Learner)');
});

pageTest('Connect Four numbers its columns and marks the four, and Kalah says its aim', async (tab) => {
  await tab.newGame({ Game: 'kalah' });
  await tab.shows(tab.remark, 'more stones in your store');
  await tab.load('4 4 5 5 6 6 7', 'connect-four');
  await tab.press('Last position');
  await tab.board.locator('.won').first().waitFor();
  assert.deepEqual(await tab.marked('won'), ['d1', 'e1', 'f1', 'g1']);
  assert.equal((await tab.board.locator('.cell span').allTextContents()).join(''), '1234567');
});

pageTest('on a small phone nothing scrolls sideways, and what needs attention is in view', async (tab) => {
  const fits = () => tab.page.evaluate(() => document.documentElement.scrollWidth <= 320);
  await tab.newGame({ White: 'human', 'Minutes a game': '5', 'Touch-move': 'lose' });
  await scrollDown(tab);
  assert.ok(await fits() && await seen(tab.view.locator('.clock').first()) && await seen(tab.status));
  await tab.pick('11');
  await tab.view.locator('.typed input').fill('9-13');
  await tab.page.keyboard.press('Enter');
  await tab.shows(tab.remark, 'Black touched the piece on 11, and then played 9-13.');
  assert.ok(await seen(tab.remark) && await seen(tab.page.getByRole('button', { name: 'Rematch' })));
  await tab.load('W:W23:B14');
  await tab.press('Try it');
  await tab.shows(tab.view.locator('.attempt'), 'You have White');
  assert.ok(await fits() && await seen(tab.view.locator('.attempt h2')) && await seen(tab.view.getByRole('button', { name: 'Hint' })));
  await tab.press('Stop');
  await tab.press('Set up');
  await tab.shows(tab.view, 'Set up a position');
  assert.ok(await fits() && await seen(tab.view.locator('.editor h2')));
}, narrow);
