// Starts the program as a user would, in a scratch folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const program = process.env.KINGMAKER;

export async function startServer(...args) {
  const folder = mkdtempSync(join(tmpdir(), 'kingmaker web '));
  const options = { cwd: folder, env: { ...process.env, KINGMAKER_CACHE: join(program, '../test-cache'), XDG_STATE_HOME: join(folder, 'state') } };
  const children = [];
  const start = (...words) => children[children.push(spawn(program, words, { ...options, stdio: ['ignore', 'pipe', 'ignore'] })) - 1];
  process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
  const listen = async (...words) => {
    const child = start('serve', '--json', ...words);
    return { child, ...JSON.parse((await once(child.stdout, 'data'))[0]) };
  };
  const { child, url, port } = await listen('--port', '0', ...args);

  /** Resolves to the status and the JSON lines. `onStart` gets the request once the answer begins. */
  const request = (route, body, { headers, method, onStart } = {}) => new Promise((resolve, reject) => {
    const sent = typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
    const path = route.startsWith('/') ? route : `/api/${route}`;
    const outgoing = http.request(url, { path, headers, agent: false, method: method ?? (body === undefined ? 'GET' : 'POST') }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk) => (text += chunk)).on('error', () => {}).on('close', () => {
        const json = response.headers['content-type']?.includes('json');
        const lines = json ? text.split('\n').filter(Boolean).map((line) => JSON.parse(line)) : [];
        resolve({ status: response.statusCode, headers: response.headers, lines, json: lines.at(-1), text });
      });
      onStart?.(outgoing);
    });
    outgoing.on('error', reject).end(sent);
  });

  return {
    url, port, folder, start, listen, request,
    run: (...words) => spawnSync(program, words, { ...options, encoding: 'utf8' }),
    async stop() {
      const running = children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
      await Promise.all(running.map((each) => each.kill('SIGINT') && once(each, 'exit')));
      rmSync(folder, { recursive: true });
      return child.exitCode;
    },
  };
}

/** Asks until the answer is truthy. */
export async function eventually(ask) {
  for (const end = Date.now() + 120_000; Date.now() < end;) {
    const answer = await ask();
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`it never came: ${ask}`);
}
