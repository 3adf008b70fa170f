import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { pageTest, server } from './browser.js';

pageTest('the last game is picked out of a large real file', async (tab) => {
  const path = join(process.env.KINGMAKER_DATA, 'pdn/OCA_2.0.pdn');
  const games = readFileSync(path, 'latin1').split('[Event ').slice(1);
  const moves = games.at(-1).replace(/.*\]/s, '').replace(/\S+\s*$/, '').match(/\d+([-x]\d+)+/g);
  await tab.press('Load');
  await tab.dialog.getByLabel('Or open a file').setInputFiles(path);
  await tab.shows(tab.dialog.getByRole('status'), `of ${games.length.toLocaleString('en')} games`);
  await tab.dialog.getByLabel('Find a game').fill(`${games.length}`);
  await tab.dialog.getByRole('button', { name: `Game ${games.length}` }).click();
  await tab.shows(tab.view.locator('.explorer'), `${games.length.toLocaleString('en')} entries`);
  await tab.shows(tab.view.locator('.title'), games.at(-1).match(/\[Black "(.*)"/)[1]);
  await tab.view.locator('.review[data-done="true"]').waitFor();
  const origins = (list) => list.map((move) => parseInt(move));
  assert.deepEqual(origins(await tab.moves()), origins(moves));
  assert.equal((await tab.view.locator('.review polyline').getAttribute('points')).split(' ').length, moves.length + 1);
}, { view: 'analyse' });

pageTest('every public file is saved with the bytes that it had', async (tab) => {
  const folder = join(process.env.KINGMAKER_DATA, 'pdn');
  const names = readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.pdn'));
  for (const name of names) {
    await tab.press('Load');
    await tab.dialog.getByLabel('Or open a file').setInputFiles(join(folder, name));
    await tab.shows(tab.view.locator('.collection h2'), basename(name));
    await tab.page.evaluate(() => document.querySelector('dialog')?.close());
    assert.ok((await tab.savedBytes('Save all')).equals(readFileSync(join(folder, name))), name);
  }
  assert.ok(names.length > 30);
}, { view: 'analyse', allowed: /status of 422|game 1, line/ });

/** Each node's place in the tree, and all that is written there. */
function notesOf({ nodes }, id = 0, place = '') {
  const { move, set_up: position, mark, glyphs, preface, comment, next, alternatives } = nodes[id];
  const here = `${place} ${move ?? position}`;
  return [[here, mark, glyphs, preface, comment].join('|'),
    ...[...(next === null ? [] : [next]), ...alternatives].flatMap((child) => notesOf({ nodes }, child, here))];
}

test('every public game with variations or comments keeps them through load, an added line, save and load', async (context) => {
  const folder = join(process.env.KINGMAKER_DATA, 'pdn');
  const ask = async (route, body) => {
    const { json } = await server.request(route, body);
    assert.equal(json.error, undefined);
    return json;
  };
  const words = (text) => text.replace(/[{}()]/g, ' ').split(/\s+/).filter(Boolean).join(' ');
  let checked = 0;
  for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.pdn'))) {
    const bytes = readFileSync(join(folder, name));
    const text = bytes.toString('latin1');
    if (!/[{(%;]/.test(text.replace(/^\[.*/gm, ''))) continue;
    const { id, games } = await ask(`collection?game=${name.includes('campionato') ? 'italian' : 'checkers'}`, bytes);
    const sources = text.split(/(?=\[Event )/).filter((part) => part.startsWith('[Event '));
    for (const { number, fault } of games) {
      const source = sources.length === games.length ? sources[number - 1].replace(/^\[.*/gm, '') : undefined;
      if (fault || (source !== undefined && !/[{(%;]/.test(source))) continue;
      const loaded = await ask('collection/entry', { id, number });
      const { legal } = await ask('game', { game: loaded.game, fen: loaded.fen });
      const taken = loaded.nodes.filter(({ parent }) => parent === 0).map(({ move }) => move);
      const added = legal.find(({ move }) => !taken.includes(move)) ?? legal[0];
      const { pdn, at } = await ask('study', { pdn: loaded.pdn, edits: [{ play: added.move }], finish: true });
      const again = await ask('collection/entry', { id: (await ask('collection', pdn)).id, number: 1 });
      const where = `${name}, game ${number}`;
      assert.equal(again.nodes[at].move, added.move, where);
      const after = notesOf(again);
      assert.deepEqual(notesOf(loaded).filter((note) => !after.includes(note)), [], where);
      for (const key of ['date', 'event', 'players', 'prose']) assert.equal(again[key], loaded[key], where);
      if (loaded.result !== '*') assert.equal(again.result, loaded.result, where);
      for (const [comment] of source?.matchAll(/\{[ -z\s]*\}/g) ?? []) assert.ok(words(again.pdn).includes(words(comment)), `${where}: ${comment}`);
      ++checked;
    }
  }
  context.diagnostic(`${checked} games`);
  assert.ok(checked > 100);
});
