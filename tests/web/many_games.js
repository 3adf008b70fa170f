// Plays 20 games at once, a person's moves against an engine's. Run by itself it is a benchmark:
//   KINGMAKER=$PWD/build/system/kingmaker node tests/web/many_games.js
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { startServer } from './server.js';

/** Resolves to the results, and the milliseconds of each request that needs no search. */
export async function playManyGames(server, seconds) {
  const times = [];
  const results = await Promise.all(Array.from({ length: 20 }, async (_, index) => {
    const game = { game: ['checkers', 'checkers', 'kalah', 'chinese-checkers'][index % 4], actions: [] };
    for (;;) {
      const started = performance.now();
      const { status, json: state } = await server.request('game', game);
      times.push(performance.now() - started);
      assert.equal(status, 200, state.error);
      if (state.result !== '*') return state.result;
      const { json: thought } = state.mover === 0
        ? { json: state.legal[(index + 7 * game.actions.length) % state.legal.length] }
        : await server.request('move', { ...game, seconds });
      assert.ok(thought.move, thought.error);
      game.actions.push(thought.move);
    }
  }));
  return { results, times };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const server = await startServer();
  const { results, times } = await playManyGames(server, 0.25);
  const at = (share) => times.sort((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  console.log(`${results.length} games, ${times.length} requests: median ${at(0.5)} ms, 99% ${at(0.99)} ms, worst ${at(1)} ms`);
  await server.stop();
}
