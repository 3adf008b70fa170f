// The file that `site` writes. The tests of play and analysis run on it too, by KINGMAKER_ON_FILE.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { pageTest, server, siteOf, Tab } from './browser.js';

const inFolder = (name) => join(server.folder, name);
const checkers = siteOf('checkers.html', '--game', 'checkers');
const host = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(readFileSync(inFolder('checkers.html'))));
await once(host.listen(0, '127.0.0.1').unref(), 'listening');
const KALAH = 'models/reference/kalah.safetensors';

/** The status and the last line of an answer, or with `raw` its bytes. */
const askFile = (tab, route, body, raw) => tab.page.evaluate(async ([route, body, raw]) => {
  const sent = Array.isArray(body) ? new Blob([new Uint8Array(body)]) : JSON.stringify(body);
  const response = await fetch(`api/${route}`, { body: sent, signal: route === 'analyse' ? new AbortController().signal : undefined });
  if (raw) return [...new Uint8Array(await response.arrayBuffer())];
  return { status: response.status, json: JSON.parse((await response.text()).trim().split('\n').at(-1)) };
}, [route, body, raw]);

const drop = (tab, name, bytes) => tab.page.evaluate(([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}, [name, bytes.toString('base64')]);

test('checkers alone is under 5 MB', () => assert.ok(statSync(inFolder('checkers.html')).size < 5e6));

test('an earlier site is replaced, and any other file is not', () => {
  siteOf('twice.html', '--game', 'pool');
  siteOf('twice.html', '--game', 'italian');
  writeFileSync(inFolder('mine.html'), '<p>mine');
  assert.equal(server.run('site', '--game', 'pool', '--out', 'mine.html').status, 1);
  assert.equal(readFileSync(inFolder('mine.html'), 'utf8'), '<p>mine');
});

const MARKUP = '<!--<script>&amp; "é" <b>';
copyFileSync(KALAH, inFolder(MARKUP));
pageTest('a named model is the opponent, and its name stays text', async (tab) => {
  await tab.ready();
  await tab.shows(tab.view, MARKUP);
  await tab.pick('S1');
  await tab.view.locator('button.move').nth(1).waitFor();
  assert.equal(await tab.page.getByRole('link', { name: 'Training' }).count(), 0);
}, { place: siteOf('named.html', MARKUP) });

pageTest('a dropped model is seated, and a damaged one is named', async (tab) => {
  await tab.ready();
  await drop(tab, 'cut.safetensors', readFileSync(KALAH).subarray(0, 50_000));
  await tab.shows(tab.page.getByRole('alert'), 'cut.safetensors cannot play');
  await tab.press('Dismiss');
  await drop(tab, 'friend.safetensors', readFileSync(KALAH));
  await tab.shows(tab.view, 'friend.safetensors');
  await tab.pick('S1');
  await tab.view.locator('button.move').nth(1).waitFor();
}, { place: checkers });

pageTest('from a static host, a long search holds nothing up, and is stopped', async (tab) => {
  await tab.ready();
  const [plies, last] = await tab.page.evaluate(async () => {
    const stop = new AbortController();
    const search = await fetch('api/analyse', { body: '{"seconds": 30}', signal: stop.signal });
    const { history } = await (await fetch('api/game', { body: '{"actions": ["11-15"]}' })).json();
    stop.abort();
    return [history.length, (await search.text()).trim().split('\n').at(-1)];
  });
  assert.deepEqual([plies, JSON.parse(last)], [1, { error: 'the search was stopped' }]);
}, { place: { url: `http://127.0.0.1:${host.address().port}/checkers.html` } });

pageTest('the endgame tables are built once, and kept', async (tab) => {
  const ending = { fen: 'B:WK1:BK14,K23', seconds: 0.01 };
  const answered = async () => {
    for (;;) {
      const { status, json } = await askFile(tab, 'analyse', ending);
      if (status !== 429) return json.tablebase;
      await tab.page.waitForTimeout(100);
    }
  };
  const expected = (await server.request('analyse', ending)).json.tablebase;
  await tab.ready();
  assert.deepEqual(await answered(), expected);
  await tab.page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order) {
      if (order.route === 'tables') throw new Error('the tables are built again');
      post.call(this, order);
    };
  });
  await tab.page.reload();
  await tab.ready();
  assert.deepEqual(await answered(), expected);
}, { place: checkers });

pageTest('files in other encodings are read and written as the server does it', async (tab) => {
  const game = (names) => `[Event "${names}"]\n[Black "${names}"]\n\n1. 11-15 {${names}} 22-18 *\n\n`.repeat(3);
  const russian = 'Чемпионат города по шашкам, последняя партия';
  const inCyrillic = [...game(russian)].map((letter) => (letter < '\x80' ? letter.charCodeAt(0) : letter.charCodeAt(0) - 0x350));
  await tab.ready();
  for (const [query, bytes] of [
    ['', inCyrillic], ['?encoding=KOI8-R', inCyrillic], ['?encoding=ibm866', inCyrillic], ['?encoding=ibm850', inCyrillic],
    ['', Buffer.from(game('Championnat de la côte, dernière partie à Genève'), 'latin1')],
    ['', Buffer.from(`\ufeff${game(russian)}`, 'utf16le')],
    ['', Buffer.from(game('Dvořák').replaceAll('-', '–'))],
  ]) {
    const [ours, theirs] = [(await askFile(tab, `collection${query}`, [...bytes])).json, (await server.request(`collection${query}`, Buffer.from(bytes))).json];
    assert.deepEqual({ ...ours, id: '' }, { ...theirs, id: '' });
    const changed = [{ number: 2, pdn: `[Event "${ours.games[0].event}"]\n1. 9-13 *` }];
    const saved = await fetch(`${server.url}api/collection/file`, { method: 'POST', body: JSON.stringify({ id: theirs.id, changed }) });
    assert.deepEqual(await askFile(tab, 'collection/file', { id: ours.id, changed }, true), [...new Uint8Array(await saved.arrayBuffer())]);
  }
}, { place: checkers });

test('a residual network is refused, with the reason', () => {
  assert.equal(server.run('train', '--out', 'residual', '--games', '2', '--set', 'network.kind=resnet', '--set', 'network.blocks=1',
    '--set', 'network.channels=4', '--set', 'probe.share=0').status, 0);
  assert.match(server.run('site', 'residual', '--out', 'residual.html').stderr, /residual network, which needs LibTorch/);
});

pageTest('a checkpoint is downloaded from the Training view, and plays', async (tab, context) => {
  assert.equal(server.run('train', '--out', 'runs/brief', '--games', '200', '--set', 'probe.share=0').status, 0);
  const name = await tab.page.getByRole('button', { name: 'Download step' }).first().getAttribute('aria-label');
  writeFileSync(inFolder('sent.html'), await tab.savedBytes(name));
  const friend = await Tab.open(context, '', { url: pathToFileURL(inFolder('sent.html')).href });
  await friend.shows(friend.view, 'brief');
  await friend.pick('11', '15');
  await friend.reaches(2);
}, { place: server, view: 'training', allowed: /sent\.html|^blob:|^data:/ });

for (const game of ['reversi', 'pig']) {
  pageTest(`${game} goes from its source to a trained file, which is played to the end`, async (_, context) => {
    const run = (...words) => execFileSync('./run', words, { stdio: ['ignore', 'ignore', 'inherit'] });
    copyFileSync(`examples/${game}/${game}.cpp`, inFolder(`${game}.cpp`));
    run('plugin', inFolder(`${game}.cpp`));
    run('train', '--plugin', inFolder(`${game}.so`), '--games', '200', '--set', 'probe.share=0', '--out', inFolder(`${game}-pupil`));
    run('site', '--plugin', inFolder(`${game}.cpp`), inFolder(`${game}-pupil`), '--out', inFolder(`${game}.html`));
    const tab = await Tab.open(context, '', { url: pathToFileURL(inFolder(`${game}.html`)).href });
    await tab.shows(tab.view, 'pupil');
    const ended = tab.status.filter({ hasText: /wins|^Drawn/ });
    for (await tab.ready(); !await ended.count(); await ended.or(tab.view.locator('.board[data-open="true"]')).first().waitFor()) {
      const actions = await tab.moves();
      await tab.view.getByPlaceholder('Type a move').fill((await askFile(tab, 'game', { game, actions })).json.legal[0].move);
      await tab.page.keyboard.press('Enter');
      await tab.view.locator('button.move').nth(actions.length).waitFor();
    }
    assert.notEqual((await askFile(tab, 'game', { game, actions: await tab.moves() })).json.result, '*');
  }, { place: checkers, allowed: new RegExp(`${game}\\.html`) });
}
