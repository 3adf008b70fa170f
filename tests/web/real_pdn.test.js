import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pageTest } from './browser.js';

pageTest('the last game is picked out of a large real file', async (tab) => {
  const path = join(process.env.KINGMAKER_DATA, 'pdn/OCA_2.0.pdn');
  const games = readFileSync(path, 'latin1').split('[Event ').slice(1);
  const moves = games.at(-1).replace(/.*\]/s, '').replace(/\S+\s*$/, '').match(/\d+([-x]\d+)+/g);
  await tab.press('Load');
  await tab.dialog.getByLabel('Or open a file').setInputFiles(path);
  await tab.shows(tab.dialog.getByRole('status'), `of ${games.length.toLocaleString('en')} games`);
  await tab.dialog.getByLabel('Find a game').fill(`${games.length}`);
  await tab.dialog.getByRole('button', { name: `Game ${games.length}` }).click();
  await tab.shows(tab.view.locator('.title'), games.at(-1).match(/\[Black "(.*)"/)[1]);
  await tab.view.locator('.review[data-done="true"]').waitFor();
  const origins = (list) => list.map((move) => parseInt(move));
  assert.deepEqual(origins(await tab.moves()), origins(moves));
  assert.equal((await tab.view.locator('.review polyline').getAttribute('points')).split(' ').length, moves.length + 1);
}, { view: 'analyse' });
