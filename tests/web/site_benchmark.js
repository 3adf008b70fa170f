// Usage: KINGMAKER=PROGRAM CHROMIUM=BROWSER node site_benchmark.js. Compares the engine in a file with the server's.
// A program built with CXXFLAGS=-DHWY_BROKEN_TARGETS=511 has no kernels wider than AVX2.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { startServer } from './server.js';

const POSITIONS = 1000;
const NODES = 2000;

const server = await startServer();
const host = await chromium.launchServer({ executablePath: process.env.CHROMIUM });
const browser = await chromium.connect(host.wsEndpoint());

function siteOf(name, ...words) {
  server.run('site', '--out', name, ...words);
  return pathToFileURL(join(server.folder, name)).href;
}

/** The whole browser runs for a quarter of the time. Its own throttle would leave the workers alone. */
async function firstMove(url) {
  const page = await browser.newPage();
  let slowed = true;
  const slowing = (async () => {
    while (slowed) {
      process.kill(-host.process().pid, 'SIGSTOP');
      await pause(30);
      process.kill(-host.process().pid, 'SIGCONT');
      await pause(10);
    }
  })();
  await page.addInitScript(() => {
    const pick = (cell) => document.querySelector(`[data-cell="${cell}"]`).click();
    const times = {};
    window.timed = new Promise((resolve) => new MutationObserver(() => {
      if (!times.board && document.querySelector('.board[data-open="true"]')) {
        times.board = performance.now();
        setTimeout(() => [11, 15].forEach(pick));
      }
      if (document.querySelectorAll('button.move').length > 1) resolve({ ...times, reply: performance.now() });
    }).observe(document, { subtree: true, childList: true, attributes: true }));
  });
  await page.goto(url);
  const { board, reply } = await page.evaluate(() => window.timed);
  slowed = false;
  await slowing;
  await page.close();
  return `${Math.round(board)} and ${Math.round(reply)}`;
}

const checkers = siteOf('checkers.html', '--game', 'checkers');
for (let trial = 0; trial < 3; ++trial) console.log(`ms to the board and to the reply, slowed fourfold: ${await firstMove(checkers)}`);

const page = await browser.newPage();
await page.goto(siteOf('all.html'));
await page.locator('.board[data-open="true"]').waitFor();
const askServer = async (route, body) => (await server.request(route, body)).lines;
const askFile = (route, body) => page.evaluate(async ([route, body]) => {
  for (;;) {
    const response = await fetch(`api/${route}`, { body: JSON.stringify(body), signal: new AbortController().signal });
    if (response.status !== 429) return (await response.text()).trim().split('\n').map((line) => JSON.parse(line));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}, [route, body]);

let seed = 1;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;

/** Random moves, and the turns at which there was a choice. */
async function randomGame(game) {
  const actions = [];
  const choices = [];
  while (actions.length < 60) {
    const [{ legal }] = await askServer('game', { game, actions });
    if (legal.length === 0) break;
    if (legal.length > 1) choices.push(actions.length);
    actions.push(legal[below(legal.length)].move);
  }
  return { actions, choices };
}

/** The moves of a random game, up to the first choice that the book does not make. */
async function outOfBook(game) {
  const { actions, choices } = await randomGame(game);
  for (const turn of choices) {
    const [thought] = await askServer('move', { game, actions: actions.slice(0, turn), seconds: 0.01 });
    if (!thought.from_book) return actions.slice(0, turn);
  }
  return outOfBook(game);
}

function speedOf([{ nodes, seconds }]) {
  assert.ok(nodes > 0, 'the move was made without a search');
  return nodes / seconds;
}

for (const { game } of (await askServer('catalog'))[0].games) {
  const alike = [];
  while (alike.length < POSITIONS) {
    const { actions, choices } = await randomGame(game);
    const body = { game, actions, seconds: (NODES * (actions.length + 1)) / 1e6 };
    const [ours, theirs] = await Promise.all([askFile('review', body), askServer('review', body)]);
    alike.push(...choices.map((turn) => ours[turn].best === theirs[turn].best));
  }
  const ratios = [];
  for (let trial = 0; trial < 3; ++trial) {
    const body = { game, actions: await outOfBook(game), seconds: 0.3 };
    ratios.push((speedOf(await askFile('move', body)) / speedOf(await askServer('move', body))).toFixed(2));
  }
  console.log(`${game}: ${alike.slice(0, POSITIONS).filter(Boolean).length} of ${POSITIONS} moves alike; share of the speed ${ratios.join(', ')}`);
}
await Promise.all([host.close(), server.stop()]);
