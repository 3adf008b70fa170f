// What goes wrong around a game: slips of the hand, lost requests, lost models and closed tabs.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pageTest, server, Tab } from './browser.js';

pageTest('a double click on Rematch is one rematch, and nothing else', async (tab) => {
  await tab.newGame({ White: 'human' });
  await tab.press('Resign');
  await tab.press('Black resigns');
  await tab.page.getByRole('button', { name: 'Rematch' }).hover();
  const { mouse } = tab.page;
  await mouse.down();
  await mouse.up();
  await tab.shows(tab.status, 'to move');
  // Wherever the buttons have moved to, one of them gets the second click.
  await tab.page.getByRole('button', { name: 'Offer draw' }).evaluate((button) => button.dispatchEvent(new MouseEvent('click', { detail: 2 })));
  assert.match(await tab.remark.textContent(), /^Take or block/);
  await tab.press('Resign');
  await tab.press('Black resigns');
  await tab.page.getByRole('button', { name: 'Rematch' }).dblclick();
  await tab.shows(tab.status, 'to move');
  assert.deepEqual(await tab.view.locator('.points').allTextContents(), ['1', '1']);
});

pageTest('a hint is for the position that is shown', async (tab) => {
  await tab.playFrom('B:W18,32:B14,1', { White: 'human' });
  await tab.pick('14', '23');
  await tab.pick('32', '28');
  await tab.reaches(2);
  await tab.press('First position');
  await tab.shows(tab.remark, 'An earlier position');
  await tab.press('Hint');
  await tab.shows(tab.remark, 'this earlier position: 14x23');
});

pageTest('a game is taken up again after a new one, and after its tab is closed', async (tab, context) => {
  const first = await Tab.open(context);
  await first.newGame({ White: 'human', 'Black’s name': 'Ann' });
  await first.pick('11', '15');
  await first.reaches(1);
  await first.newGame({ 'Black’s name': 'Bob' });
  await first.pick('9', '13');
  await first.reaches(1);
  await first.page.close();
  const later = await Tab.open(context);
  await later.press('Back to the unfinished game');
  await later.shows(later.view.locator('button.move'), '9-13');
  await later.press('Resign');
  await later.press('Black resigns');
  await later.shows(later.status, 'resignation');
  await later.press('Unfinished games');
  assert.equal(await later.dialog.locator('li').count(), 1);
  await later.dialog.getByRole('button', { name: 'Ann' }).click();
  await later.pick('22', '18');
  await later.reaches(2);
  assert.deepEqual(await later.moves(), ['11-15', '22-18']);
});

pageTest('when the opponent’s model goes away, the person chooses who plays on', async (tab) => {
  assert.equal(server.run('train', '--out', 'runs/brief', '--games', '200', '--set', 'probe.share=0').status, 0);
  await tab.newGame({ White: 'run:brief' });
  await tab.ready();
  rmSync(join(server.folder, 'runs/brief'), { recursive: true });
  await tab.pick('11', '15');
  await tab.shows(tab.remark, 'brief is no longer available');
  await tab.press('New game');
  await tab.shows(tab.dialog.getByRole('alert'), 'brief is not available');
  await tab.press('Close');
  assert.equal((await tab.moves()).length, 1);
  await tab.view.getByLabel('Who plays on').selectOption('greedy');
  await tab.press('Play on with this one');
  await tab.reaches(2);
  await tab.shows(tab.view.locator('.seats'), 'Greedy');
}, { allowed: /status of 404/ });

pageTest('a request that fails is tried again, and the page says so meanwhile', async (tab) => {
  await tab.ready();
  for (const [route, fail, move, turns] of [
    ['game', (request) => request.abort(), ['11', '15'], 2],
    ['move', (request) => request.fulfill({ status: 429, json: { error: 'it is busy' } }), undefined, 4],
  ]) {
    let failing = true;
    await tab.page.route(`**/api/${route}`, (request) => (failing ? fail(request) : request.continue()));
    await tab.pick(...move ?? (await server.request('game', { actions: await tab.moves() })).json.legal[0].route);
    await tab.shows(tab.page.locator('.retry'), 'Trying again');
    failing = false;
    await tab.reaches(turns);
    await tab.page.locator('.retry').waitFor({ state: 'hidden' });
  }
}, { allowed: /ERR_FAILED|status of 429/ });
