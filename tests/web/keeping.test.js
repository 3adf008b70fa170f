// Whatever a person does, their work stays within reach, and nobody else's is changed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { pageTest, server, Tab } from './browser.js';
import { eventually } from './server.js';

const view = 'analyse';
const note = (tab) => tab.view.getByLabel('Comment', { exact: true });
const comments = (tab) => tab.view.locator('.comment').allTextContents();
const enabled = (tab, name) => tab.view.getByRole('button', { name, exact: true }).isEnabled();
const fileOf = (...parts) => ({ name: 'club.pdn', mimeType: 'text/plain', buffer: Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1'))) });

async function settled(tab) {
  await tab.view.locator('fieldset.notes:enabled').waitFor();
  await tab.ready();
}

async function change(tab, name) {
  await tab.press(name);
  await settled(tab);
}

/** The moves and comments in their order, without the marks that the review adds in its own time. */
const shown = async (tab) => (await tab.view.locator('button.move, .comment').allTextContents()).join(' ').replace(/[!?]/g, '');

/** Every comment that Undo and Redo lead to. */
async function withinReach(tab) {
  while (await enabled(tab, 'Undo')) await change(tab, 'Undo');
  const found = await comments(tab);
  while (await enabled(tab, 'Redo')) {
    await change(tab, 'Redo');
    found.push(...await comments(tab));
  }
  return found;
}

for (const seed of [1, 2, 3]) {
  pageTest(`nothing typed is beyond reach after a random mix of edits, undo, redo and reloads, seed ${seed}`, async (tab) => {
    let state = seed;
    const below = (count) => (state = (state * 48_271) % 2_147_483_647) % count;
    const typed = [];
    await tab.load('1. 11-15 23-19 2. 8-11 22-17 *');
    await settled(tab);
    let [past, now, future] = [[], await shown(tab), []];
    const edit = async (act) => {
      await act();
      await settled(tab);
      const after = await shown(tab);
      if (after !== now) [past, now, future] = [[...past, now], after, []];
    };
    const type = () => edit(async () => {
      typed.push(`Thought ${typed.length} of ${typed.length}`);
      await note(tab).fill(typed.at(-1));
    });
    const undo = async () => {
      assert.equal(await enabled(tab, 'Undo'), past.length > 0);
      if (past.length === 0) return;
      await change(tab, 'Undo');
      [future, now] = [[...future, now], past.pop()];
    };
    const acts = [type, type, type, undo, undo, undo,
      async () => {
        assert.equal(await enabled(tab, 'Redo'), future.length > 0);
        if (future.length === 0) return;
        await change(tab, 'Redo');
        [past, now] = [[...past, now], future.pop()];
      },
      () => edit(async () => {
        const origins = await tab.marked('movable');
        await tab.pick(origins[below(origins.length)]);
        while (await tab.board.locator('.target').count() > 0) await tab.board.locator('.target').first().click();
      }),
      () => edit(async () => await enabled(tab, 'Delete') && tab.press('Delete')),
      () => edit(async () => await enabled(tab, 'Promote') && tab.press('Promote')),
      async () => {
        const moves = tab.view.locator('button.move');
        if (await moves.count() > 0) await moves.nth(below(await moves.count())).click();
      },
      () => tab.page.reload(),
    ];
    for (let turn = 0; turn < 60; ++turn) {
      await acts[below(acts.length)]();
      await settled(tab);
      assert.equal(await shown(tab), now, `after turn ${turn}`);
    }
    const found = new Set(await withinReach(tab));
    await tab.press('Studies');
    const count = await tab.dialog.locator('li').count();
    for (let opened = 0; opened < count; ++opened) {
      if (opened > 0) await tab.press('Studies');
      // Each goes to the top as it is walked through.
      await tab.dialog.locator('li').last().getByRole('button').first().click();
      await tab.dialog.waitFor({ state: 'detached' });
      await settled(tab);
      for (const text of await withinReach(tab)) found.add(text);
    }
    assert.ok(typed.length > 8 && count > 1);
    assert.deepEqual(typed.filter((text) => !found.has(text)), []);
  }, { view });
}

pageTest('a run of typing is one step, and so is a run of deleting', async (tab) => {
  await tab.pick('11', '15');
  await settled(tab);
  await note(tab).pressSequentially('Too long');
  for (let letter = 0; letter < 5; ++letter) await note(tab).press('Backspace');
  await change(tab, 'Undo');
  assert.deepEqual(await comments(tab), ['Too long']);
  await change(tab, 'Undo');
  assert.equal(await shown(tab), '11-15');
}, { view });

pageTest('what is pasted again is what was pasted', async (tab) => {
  await tab.load('11-15 23-19 8-11');
  await tab.visit('23-19');
  await change(tab, 'Delete');
  await tab.load('11-15 23-19 8-11');
  await settled(tab);
  assert.equal(await shown(tab), '11-15 23-19 8-11');
}, { view });

const CZECH = '[Black "Dvo\xf8\xe1k"]\n[White "Other"]\n\n1. 11-15 *\n\n';
const RUSSIAN = '[Event "Open"]\n[Black "\xe9\xd7\xc1\xce\xcf\xd7"]\n1.9-13   21-17 1-0\n';

pageTest('a file keeps its bytes, its encoding can be chosen, and a changed entry has a way back', async (tab) => {
  const [title, encoding] = [tab.view.locator('.title'), tab.view.getByLabel('Encoding')];
  await tab.loadFile(fileOf(CZECH, RUSSIAN), 1);
  assert.match(await encoding.inputValue(), /^ISO-8859/);
  await encoding.selectOption('windows-1250');
  await tab.shows(title, 'Dvořák');
  await settled(tab);
  await note(tab).fill('Těžké');
  await tab.press('Next entry');
  await tab.shows(title, 'Open');
  await encoding.selectOption('KOI8-R');
  await tab.shows(title, 'Иванов');
  assert.deepEqual(await tab.savedBytes('Save all'), fileOf(CZECH.replace('1. 11', '{T\xec\x9ek\xe9} 1. 11'), RUSSIAN).buffer);

  await tab.press('Previous entry');
  await tab.shows(title, 'with your changes');
  await settled(tab);
  await note(tab).fill('Ход');
  await tab.press('Save all');
  await tab.shows(tab.view.locator('.collection .problem'), /windows-1250, which has no 'Х'/);
  assert.match(await tab.saved('Save all in UTF-8'), /Dvořák.*Ход.*Иванов/s);
  await tab.press('Back to the original');
  await eventually(async () => (await comments(tab)).length === 0);
  assert.deepEqual(await tab.savedBytes('Save all'), fileOf(CZECH, RUSSIAN).buffer);
  await tab.press('Studies');
  await tab.dialog.getByRole('button', { name: 'Dvořák' }).click();
  await tab.shows(tab.view.locator('.comment'), 'Ход');
}, { view, allowed: /status of 422/ });

pageTest('moves tried after the last of a finished game are saved as a variation', async (tab) => {
  await tab.load('[Result "1-0"]\n1. 11-15 23-19 1-0');
  await tab.visit('23-19');
  await tab.pick('8', '11');
  await tab.reaches(3);
  assert.match(await tab.saved(), /1\. 11-15 23-19 \(1\.\.\. 23-19 2\. 8-11\) \*/);
}, { view });

pageTest('studies are found on another port, and changes and deletions come back from it', async (tab, context) => {
  const titles = async (at) => {
    await at.press('Studies');
    const all = await at.dialog.locator('li b').allTextContents();
    await at.press('Close');
    return all.map((title) => title.split(' · ')[1]).sort().join();
  };
  const reaches = (at, wanted) => eventually(async () => await at.page.reload() && await titles(at) === wanted);
  await tab.load('[Event "First"]\n1. 11-15 *');
  await tab.load('[Event "Second"]\n1. 9-13 *');
  const other = await Tab.open(context, view, await server.listen('--port', '0'));
  await reaches(other, 'First,Second');
  await other.press('Studies');
  await other.dialog.locator('li', { hasText: 'First' }).getByRole('button', { name: 'Delete' }).click();
  await other.press('Delete for good');
  await other.dialog.getByRole('button', { name: 'Second' }).click();
  await other.shows(other.view.locator('.title'), 'Second');
  await settled(other);
  await note(other).fill('From elsewhere');
  await other.load('[Event "Third"]\n1. 10-14 *');
  await reaches(tab, 'Second,Third');
  await tab.press('Studies');
  await tab.dialog.getByRole('button', { name: 'Second' }).click();
  await tab.shows(tab.view.locator('.comment'), 'From elsewhere');
}, { view, allowed: /^(blob:)?http:..127\.0\.0\.1:/ });

pageTest('a series goes on after its tab is closed, at the end of a game or the start of the next', async (tab, context) => {
  await tab.newGame({ White: 'human' });
  await tab.pick('11', '15');
  await tab.reaches(1);
  await tab.press('Resign');
  await tab.press('Black resigns');
  await tab.shows(tab.status, 'White wins');
  const second = await Tab.open(context);
  await second.press('Back to the series');
  await second.press('Rematch');
  await second.shows(second.status, 'to move');
  await second.page.close();
  const third = await Tab.open(context);
  await third.press('Back to the series');
  // The winner has Black now, and is to move.
  await third.shows(third.view.locator('.seats [aria-current] .points'), '1');
  await third.shows(third.status, 'Black to move');
});

pageTest('the time of a turn stays spent when its game is taken up', async (tab, context) => {
  const first = await Tab.open(context);
  await first.newGame({ White: 'human', 'Minutes a game': '60' });
  await first.pick('11', '15');
  await first.reaches(1);
  const clock = (at) => at.view.locator('.seats [aria-current] .clock').textContent();
  await eventually(async () => /^59:([0-4]\d|5[0-7])/.test(await clock(first)));
  await first.page.close();
  await tab.press('Unfinished games');
  await tab.dialog.locator('li button').first().click();
  await tab.reaches(1);
  assert.match(await clock(tab), /^59:([0-4]\d|5[0-8])/);
});

pageTest('what version 1 of the page kept opens whole', async (tab, context) => {
  const { local, indexed } = JSON.parse(readFileSync('tests/formats/page-v1/storage.json', 'utf8'));
  const [[key, file]] = Object.entries(indexed.files);
  const bytes = Buffer.from(file.value.bytes, 'hex');
  await tab.ready();
  await tab.page.evaluate(async ([items, name, held, numbers]) => {
    Object.assign(localStorage, items);
    await (await import('./file_store.js')).openedFiles.keep(name, { ...held, bytes: new Uint8Array(numbers).buffer });
  }, [local, key, file.value, [...bytes]]);
  const later = await Tab.open(context, view);
  await later.shows(later.view.locator('.comment'), 'Edinburgh');
  const reread = later.page.waitForResponse(/api.study/);
  await later.view.getByLabel('Encoding').selectOption('windows-1251');
  await reread;
  assert.equal((await later.savedBytes('Save all')).toString('latin1'), bytes.toString('latin1').replace('1. 9', '\n{Edinburgh} 1. 9'));
  await later.press('Studies');
  await later.dialog.getByRole('button', { name: 'Old Faithful' }).click();
  await later.shows(later.view.locator('.comment'), 'The usual reply');
  const player = await Tab.open(context);
  await player.press('Back to the unfinished game');
  await player.shows(player.view.locator('.seats'), 'Ann');
  assert.deepEqual(await player.moves(), ['11-15']);
}, { allowed: /status of 404/ });
