// Unpacks the engine and the models from the file, and gives the page's requests to them.
import { Engine } from './engine.js';

/** @param {string} text Base64 of a zlib stream. */
async function unpacked(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; ++at) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? '';

async function unpackedEngine() {
  const [module, ...files] = await Promise.all([
    unpacked(textOf('engine')).then((bytes) => WebAssembly.compile(bytes)),
    ...Object.entries(JSON.parse(textOf('files'))).map(async ([path, text]) => /** @type {const} */ ([path, await unpacked(text)]))]);
  return new Engine(module, new Map(files));
}

const engine = await unpackedEngine().catch((error) => {
  document.querySelector('main')?.append(`This file is damaged, or this browser is too old for it. ${error}`);
  throw error;
});
Object.assign(globalThis, { fetch: engine.fetch.bind(engine) });
await import('../page/main.js');
