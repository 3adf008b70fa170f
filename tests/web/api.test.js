import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, rmSync, writeFileSync, appendFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { playManyGames } from './many_games.js';
import { eventually, startServer } from './server.js';

const server = await startServer();
after(async () => assert.equal(await server.stop(), 0));
const { request } = server;
const state = async (game) => (await request('game', game)).json;
const KALAH = { game: 'kalah' };
const THREE = { game: 'chinese-checkers', rules: { players: 3 } };

for (const [what, status, cause, ...asked] of [
  ['a body that is not JSON', 400, /not JSON/, 'game', '{"game": '],
  ['a body that is no object', 400, /must be a JSON object/, 'game', '[]'],
  ['deep nesting', 400, /nested 8 deep/, 'game', '['.repeat(100000)],
  ['too many keys', 400, /2000 keys/, 'game', { rules: Object.fromEntries([...Array(3000).keys()].map((n) => [n, 1])) }],
  ['a long list of objects', 413, /5000 actions/, 'game', { actions: Array(300000).fill({}) }],
  ['an unknown key', 400, /no key 'moves'/, 'game', { moves: [] }],
  ['a wrong type', 400, /'fen' must be a JSON string/, 'game', { fen: 5 }],
  ['an unknown game', 400, /chess/, 'game', { game: 'chess' }],
  ['an unknown variant', 400, /stones/, 'game', { ...KALAH, rules: { stones: 9 } }],
  ['a table rule of another game', 400, /referee does not apply/, 'game', { ...KALAH, table: { referee: true } }],
  ['an action of two kinds', 400, /action 1: give one of/, 'game', { actions: [{ move: '11-15', draw: true }] }],
  ['a negative time', 400, /'seconds' must be from 0/, 'game', { actions: [{ move: '11-15', seconds: -1 }] }],
  ['too long a think', 400, /to 30/, 'move', { seconds: 31 }],
  ['too many lines', 400, /'lines' must be from 1 to 5/, 'analyse', { lines: 6 }],
  ['an unknown level', 400, /no level 'god'/, 'move', { level: 'god' }],
  ['a piece on no cell', 400, /no cell '33'/, 'position', { pieces: [{ cell: '33' }] }],
  ['a missing parameter', 400, /needs 'id'/, 'run'],
  ['a tag that is no name', 400, /cannot name a tag/, 'pdn/write', { tags: { 'a "b"]': 'c' } }],
  ['a foreign Host', 403, /Host 'example.org'/, 'catalog', undefined, { headers: { Host: 'example.org' } }],
  ['a Host that only begins like ours', 403, /Host/, '/', undefined, { headers: { Host: 'localhost.example.org' } }],
  ['a foreign Origin', 403, /Origin/, 'game', {}, { headers: { Origin: 'http://example.org' } }],
  ['the Origin of another port', 403, /Origin/, 'game', {}, { headers: { Origin: 'http://127.0.0.1:1' } }],
  ['the Origin of a local file', 403, /Origin 'null'/, 'game', {}, { headers: { Origin: 'null' } }],
  ['an unknown route', 404, /no \/api\/nothing/, 'nothing'],
  ['a path out of the page', 404, /there is no/, '/../../models/checkers.safetensors'],
  ['an outside engine', 404, /no player 'hub'/, 'move', { player: 'hub' }],
  ['an outside engine with a command', 404, /no player/, 'move', { player: 'hub,cmd=true' }],
  ['a run that is not listed', 404, /no run/, 'run?id=run:..'],
  ['a game that the file lacks', 404, /no game 2/, 'pdn/read?number=2', '1. 11-15 *'],
  ['the wrong method', 405, /takes POST/, 'game'],
  ['a body without a length', 411, /Content-Length/, 'game', {}, { headers: { 'Transfer-Encoding': 'chunked' } }],
  ['too much JSON', 413, /1048576 bytes/, 'game', { fen: 'x'.repeat(1 << 20) }],
  ['too much PDN', 413, /33554432 bytes/, 'pdn/list', Buffer.alloc((32 << 20) + 1)],
  ['too many games', 413, /100000 games/, 'pdn/list', '[Event "x"] *\n'.repeat(100_001)],
  ['too many games to hold', 413, /100000 games/, 'collection', '[Event "x"] *\n'.repeat(100_001)],
  ['too many actions', 413, /5000 actions/, 'game', { actions: Array(5001).fill('11-15') }],
  ['too long an address', 414, /limits/, `run?id=${'x'.repeat(9000)}`],
  ['a compressed body', 415, /compressed/, 'game', gzipSync('{}'), { headers: { 'Content-Encoding': 'gzip' } }],
  ['a bad position', 422, /33/, 'game', { fen: 'B:W33:B1' }],
  ['an illegal move', 422, /action 3: .*capture is compulsory/, 'game', { actions: ['11-15', '22-18', '9-13'] }],
  ['a move after the end', 422, /game is over/, 'game', { actions: [{ resign: 0 }, '11-15'] }],
  ['a search after the end', 422, /game is over/, 'move', { actions: [{ draw: true }] }],
  ['a time-out without a clock', 422, /no clock/, 'game', { actions: [{ timeout: true }] }],
  ['resigning among three', 422, /two seats/, 'game', { ...THREE, actions: [{ resign: 0 }] }],
  ['a variant without a model', 422, /no model is shipped/, 'move', { ...KALAH, rules: { stones: 6 } }],
  ['text without games', 422, /no games/, 'pdn/list', 'hello'],
  ['an illegal game in PDN', 422, /game 1, line 1/, 'pdn/read?number=1', '1. 11-15 11-15 *'],
]) {
  test(`${what} gets ${status} and the cause`, async () => {
    const answer = await request(...asked);
    assert.equal(answer.status, status, answer.text);
    assert.match(answer.json.error, cause);
  });
}

test('our own Origin is let in, and the page may load nothing from elsewhere', async () => {
  const { status, headers } = await request('/', undefined, { headers: { Origin: server.url.slice(0, -1) } });
  assert.equal(status, 200);
  assert.match(headers['content-security-policy'], /default-src 'self'/);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
});

test('a head that never ends is cut off', async () => {
  const socket = connect(server.port, '127.0.0.1').on('error', () => {}).resume();
  const block = `X-Filler: ${'x'.repeat(1000)}\r\n`.repeat(1000);
  socket.write('GET / HTTP/1.1\r\n');
  let megabytes = 0;
  while (megabytes < 200 && !(await new Promise((resolve) => socket.write(block, resolve)))) megabytes += 1;
  socket.destroy();
  assert.ok(megabytes < 50, `it took ${megabytes} MB`);
  assert.equal((await request('catalog')).status, 200);
});

test('clients that never finish a head or a body hold up nobody else', async () => {
  const starts = ['GET / HTTP/1.1\r\n', 'POST /api/game HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n{'];
  let dropped = 0;
  const sockets = await Promise.all([...Array(200).keys()].map((index) => new Promise((resolve) => {
    const socket = connect(server.port, '127.0.0.1').on('error', () => {}).on('close', () => (dropped += 1)).resume();
    socket.write(starts[index % 2], () => resolve(socket));
  })));
  assert.equal((await request('catalog')).status, 200);
  assert.equal(dropped, 0, 'the answer did not wait for any of them to be dropped');
  const trickle = setInterval(() => sockets.forEach((socket) => socket.write(' ')), 500);
  await eventually(() => dropped === sockets.length);
  clearInterval(trickle);
});

test('pasted text is read as typed, and what is doubtful in it is named', async () => {
  const { json } = await request('pdn/read?number=1', '[FEN “B:W14,23,32:B1,9”]\n1. 9х18 18х27 ½–½\nor 32x23');
  assert.deepEqual([json.actions, json.tags.Result], [[{ move: '9x18x27' }], '1/2-1/2']);
  assert.match(json.warnings[0], /line 3: '32x23' looks like a move/);
  const named = await request('pdn/list?encoding=windows-1250', Buffer.from('[Black "Dvo\xf8\xe1k"] *', 'latin1'));
  assert.equal(named.json.games[0].players, 'Dvořák');
});

test('a shelf of version 1 opens whole, and a change to an outdated revision is not taken', async () => {
  const browser = '0123456789abcdef'.repeat(2);
  const folder = join(server.folder, 'state/kingmaker/shelves');
  mkdirSync(folder, { recursive: true });
  copyFileSync('tests/formats/shelf-v1/shelf.json', join(folder, `${browser}.json`));
  const sync = async (changes = []) => (await request('shelf', { browser, known: {}, changes })).json.items;
  const [study] = await sync();
  assert.match(study.text, /Old Faithful/);
  assert.deepEqual(await sync([{ key: study.key, base: 'other', revision: 'new', text: '' }]), [study]);
  assert.deepEqual(await sync([{ key: study.key, base: study.revision, revision: 'new', text: '' }]), [{ key: study.key, revision: 'new', text: '' }]);
  assert.equal((await request('shelf', { browser: '../other', known: {}, changes: [] })).status, 400);
});

test('a port that is taken is an error', () => {
  const { status, stderr } = server.run('serve', '--port', `${server.port}`);
  assert.equal(status, 1);
  assert.match(stderr, /in use/);
});

test('a search beyond the limit is refused, and one that nobody waits for is cancelled', async (t) => {
  const small = await startServer('--searches', '1', '--allow-host', 'study.test');
  t.after(() => small.stop());
  const game = 'international'; // no book answers for it
  assert.equal((await small.request('catalog', undefined, { headers: { Host: 'study.test:80' } })).status, 200);
  const waiting = await new Promise((onStart) => small.request('move', { game, seconds: 30 }, { onStart }));
  const refused = await small.request('move', {});
  assert.equal(refused.status, 429);
  assert.match(refused.json.error, /limit of 1 searches/);
  assert.equal((await small.request('game', {})).status, 200);
  // A search of half the length, begun later, outlasts the first only if that is cancelled.
  let outlasted = true;
  const rival = await new Promise((onStart) => request('move', { game, seconds: 15 }, { onStart }).then(() => (outlasted = false)));
  waiting.destroy();
  await eventually(async () => (await small.request('catalog')).json.searching === 0);
  assert.ok(outlasted);
  rival.destroy();
});

test('the clocks are charged, and a late move loses', async () => {
  const table = { game_seconds: 60, increment: 2 };
  const actions = ['11-15', { move: '23-19', seconds: 10 }];
  assert.deepEqual((await state({ table, actions })).clocks, [60, 52]);
  const late = await state({ table, actions: [...actions, { move: '8-11', seconds: 61 }] });
  assert.deepEqual([late.result, late.ending, late.history.length], ['0-1', 'out of time', 2]);
});

test('a route names every place that a move visits', async () => {
  const routeOf = async (game, text) => (await state(game)).legal.find(({ move }) => move === text).route;
  assert.deepEqual(await routeOf({ fen: 'B:W6,15:B1' }, '1x10x19'), ['1', '10', '19']);
  assert.deepEqual(await routeOf(KALAH, 'S5'), ['S5', 'S6', 'S', 'N1', 'N2']);
  assert.deepEqual(await routeOf({ ...KALAH, fen: 'N:4,4,4,4,4,4,0:0,4,4,4,4,8,0' }, 'N6'),
    ['N6', 'N', 'S1', 'S2', 'S3', 'S4', 'S5', 'S6', 'N1']);
  const star = { game: 'chinese-checkers', actions: ['d1-e6', 'n1-m5'] };
  assert.deepEqual(await routeOf(star, 'b1-f6'), ['b1', 'd1', 'f6']);
  assert.deepEqual(await routeOf(star, 'd4-e9'), ['d4', 'e9']);
});

test('analysis gives distinct lines, priors that sum to one, and the tables’ verdict', async () => {
  const { json } = await request('analyse', { fen: 'B:WK1:BK14,K23', seconds: 0.05 });
  assert.equal(new Set(json.lines.map(({ move }) => move)).size, 3);
  assert.ok(Math.abs(json.priors.reduce((sum, { prior }) => sum + prior, 0) - 1) < 0.01);
  assert.equal(json.tablebase.winner, 0, 'two kings beat one');
});

test('a review marks the move that throws a game away', async () => {
  // Black's last man may step next to White's, and be taken, or away from it.
  const { json } = await request('review', { fen: 'B:W23:B14', actions: ['14-18'], seconds: 0.05 });
  assert.deepEqual([json.turn, json.mark, json.best], [0, '??', '14-17']);
});

test('the lowest level loses to the club level from either side', async () => {
  for (const child of [0, 1]) {
    const actions = [];
    let now;
    while ((now = await state({ actions })).result === '*') {
      actions.push((await request('move', { actions, seed: actions.length, level: now.mover === child ? 'child' : 'club' })).json.move);
    }
    assert.equal(now.winner, 1 - child);
  }
});

test('a game comes back from PDN as it was written', async () => {
  const actions = [{ move: 'S3', mark: '!', comment: 'again' }, { move: 'S6' }];
  const { pdn } = (await request('pdn/write', { ...KALAH, actions, tags: { South: 'a "b" ]\n[c', Result: '1-0' } })).json;
  const { json } = await request('pdn/read?number=1', pdn);
  assert.deepEqual([json.game, json.actions, json.tags.Result], ['kalah', actions, '1-0']);
  assert.match(json.tags.South, /^a "b" \]\s*\[c$/);
});

test('only the runs that are listed can be read, as soon as they exist', async () => {
  assert.deepEqual((await request('catalog')).json.runs, []);
  assert.equal(server.run('train', '--game', 'kalah', '--games', '600', '--set', 'probe.share=0', '--out', 'runs/k').status, 0);
  const run = join(server.folder, 'runs/k');
  copyFileSync(join(run, 'model.safetensors'), join(server.folder, 'outside.safetensors'));
  mkdirSync(join(server.folder, 'runs/broken'));
  for (const name of ['config.toml', 'lock']) writeFileSync(join(server.folder, 'runs/broken', name), '[');
  appendFileSync(join(run, 'metrics.jsonl'), '{"version": 1, "seco');

  const [broken, sound] = (await request('catalog')).json.runs;
  assert.match(broken.error, /config\.toml/);
  assert.deepEqual([sound.id, sound.label], ['run:k', 'kalah']);
  const { checkpoints, metrics, recent_game: recent } = (await request('run?id=run:k')).json;
  assert.equal(metrics.at(-1).games, 600);
  assert.ok((await state({ ...KALAH, actions: recent.actions })).history.length > 8);
  const move = (player, game = KALAH) => request('move', { ...game, player, level: 'club' });
  assert.match((await move(checkpoints[0].id)).json.move, /^S[1-6]$/);
  assert.equal((await move('run:k', {})).status, 422, 'a model of another game');
  for (const player of ['outside.safetensors', 'model:outside.safetensors', 'run:k/../../../outside', run]) {
    assert.equal((await move(player)).status, 404, player);
  }
  rmSync(join(run, 'checkpoints'), { recursive: true });
  assert.equal((await move(checkpoints[0].id)).status, 404);
});

test('twenty games at once all finish', async () => {
  assert.equal((await playManyGames(server, 0.002)).results.filter((result) => result !== '*').length, 20);
});

test('random edits of a study land where they are meant to, and lose nothing else', async () => {
  let seed = 7;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const pathTo = ({ nodes }, id) => (id === 0 ? [] : [...pathTo({ nodes }, nodes[id].parent), nodes[id].move]);
  const places = (study) => study.nodes.map((_, id) => pathTo(study, id).join(' ')).sort();
  const said = ({ nodes }) => nodes.flatMap(({ preface, comment }) => `${preface} ${comment}`.match(/note\d+/g) ?? []).sort();
  for (const first of ['1. 11-15 ({note0} 1. 9-13) *', '[Game "kalah"] 1. S3 S4 *', '[GameType "23,W,8,8,A0,0"] 1. c3-d4 *']) {
    let study = (await server.request('study', { pdn: first })).json;
    for (let step = 1; step <= 150; ++step) {
      const at = below(study.nodes.length);
      const [path, kind] = [pathTo(study, at), below(at === 0 ? 6 : 9)];
      const { legal } = (await server.request('game', { game: study.game, actions: path })).json;
      const edit = kind < 5 ? { play: legal[below(legal.length)].move }
        : [{ comment: `${study.nodes[at].comment} (1-0 } [Event "x"] % note${step}` }, { promote: true }, { make_main: true }, { remove: true }][kind - 5];
      const { json } = await server.request('study', { pdn: study.pdn, edits: [{ at, ...edit }] });
      const where = `${JSON.stringify(edit)} at ${path} in ${study.pdn}: ${json.error}`;
      const reached = pathTo(json, json.at);
      assert.deepEqual(edit.play ? reached.slice(0, -1) : reached, edit.remove ? path.slice(0, -1) : path, where);
      const kept = places(study).filter((place) => !edit.remove || !`${place} `.startsWith(`${path.join(' ')} `));
      assert.deepEqual(places(json), [...new Set([...kept, reached.join(' ')])].sort(), where);
      if (!edit.remove) assert.deepEqual(said(json), [...said(study), ...(edit.comment ? [`note${step}`] : [])].sort(), where);
      study = json;
    }
  }
});
