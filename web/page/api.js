// Requests to the server. docs/api.md describes them.
import { pause } from './dom.js';
import { tellOfRetry } from './notice.js';

const FIRST_WAIT_MILLISECONDS = 300;
const LONGEST_WAIT_MILLISECONDS = 4000;
const TRIES_OF_A_FAULT = 3;

export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} status 0 if the server gave no whole answer.
   */
  constructor(cause, status) {
    super(cause);
    this.status = status;
  }
}

/** @returns {never} */
function unanswered() {
  throw new Refusal('the server does not answer', 0);
}

/**
 * @param {string} route
 * @param {object} [body] A Blob goes as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 */
async function send(route, body, signal) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`api/${route}`, body ? { method: 'POST', body: sent, signal } : { signal }).catch(unanswered);
  if (!response.ok) throw new Refusal((await response.json().catch(unanswered)).error, response.status);
  return response;
}

/** The attempts at one request. None changes anything on the server, so each can be repeated. */
class Attempts {
  #failed = 0;

  /**
   * Waits to try again, or throws if that is of no use. A server that is away or busy is waited for.
   * @param {unknown} error
   * @param {AbortSignal} [signal]
   */
  async recoverFrom(error, signal) {
    signal?.throwIfAborted();
    const passing = error instanceof Refusal &&
      ([0, 429].includes(error.status) || (error.status >= 500 && this.#failed + 1 < TRIES_OF_A_FAULT));
    if (!passing) throw error;
    tellOfRetry(this, error.message);
    await pause(Math.min(LONGEST_WAIT_MILLISECONDS, FIRST_WAIT_MILLISECONDS * 2 ** this.#failed++));
  }

  settle() {
    tellOfRetry(this, undefined);
  }
}

/**
 * @param {string} route
 * @param {object} [body]
 * @param {'json' | 'blob'} kind Of the answer.
 * @returns {Promise<any>}
 */
export async function ask(route, body, kind = 'json') {
  const attempts = new Attempts();
  try {
    for (;;) {
      try {
        return await (await send(route, body))[kind]().catch(unanswered);
      } catch (error) {
        await attempts.recoverFrom(error);
      }
    }
  } finally {
    attempts.settle();
  }
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<any>}
 */
async function* linesOf({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader() ?? unanswered();
  let rest = '';
  for (let chunk = await reader.read().catch(unanswered); !chunk.done; chunk = await reader.read().catch(unanswered)) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/**
 * Yields each report of a search, from the first again if it is cut off. Aborting closes the
 * connection, which cancels the search.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* reports(route, body, signal) {
  const attempts = new Attempts();
  try {
    for (;;) {
      try {
        for await (const report of linesOf(await send(route, body, signal))) {
          if (report.error) throw new Error(report.error);
          signal.throwIfAborted();
          attempts.settle();
          yield report;
        }
        return signal.throwIfAborted();
      } catch (error) {
        await attempts.recoverFrom(error, signal);
      }
    }
  } finally {
    attempts.settle();
  }
}

/**
 * The last report of a search.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function conclusion(route, body, signal) {
  let last;
  for await (const report of reports(route, body, signal)) last = report;
  return last;
}

/**
 * Only what the server takes of a game, with other actions if they are given.
 * @param {Game} game
 * @returns {Game}
 */
export function posted({ game, rules, fen, table, play_on, actions }, instead = actions) {
  return { game, rules, fen, table, play_on, actions: instead };
}

/**
 * @param {Game} game
 * @returns {Promise<State>}
 */
export function stateOf(game, actions = game.actions) {
  return ask('game', posted(game, actions));
}

/** @returns {Promise<Catalog>} */
export function catalog() {
  return ask('catalog');
}

/**
 * @param {'run' | 'ratings' | 'experiment'} route
 * @param {string} id
 */
export function askAbout(route, id) {
  return ask(`${route}?id=${encodeURIComponent(id)}`);
}

/**
 * @param {string} player
 * @returns {Promise<Blob>}
 */
export function siteOf(player) {
  return ask(`site?id=${encodeURIComponent(player)}`, undefined, 'blob');
}
