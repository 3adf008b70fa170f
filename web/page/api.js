// Requests to the server. docs/api.md describes them.

export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} status
   */
  constructor(cause, status) {
    super(cause);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {object} [body] A Blob goes as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 */
async function send(route, body, signal) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`api/${route}`, body ? { method: 'POST', body: sent, signal } : { signal })
    .catch((error) => {
      throw signal?.aborted ? error : new Error('the server does not answer. Is it still running?');
    });
  if (!response.ok) throw new Refusal((await response.json()).error, response.status);
  return response;
}

/**
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function ask(route, body) {
  return (await send(route, body)).json();
}

/**
 * Yields each report of a search. Aborting closes the connection, which cancels the search.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* reports(route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const report of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (report.error) throw new Error(report.error);
      signal.throwIfAborted();
      yield report;
    }
  }
  signal.throwIfAborted();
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
