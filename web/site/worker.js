// Runs the engine. The first message is the compiled module, and each later one is an order.
import start from 'compiled-engine';
import { encodingOf, letterOf } from './letters.js';

/** @type {(word: Word) => void} */
const tell = (word) => postMessage(word);
const textOf = (/** @type {Uint8Array} */ bytes) => new TextDecoder().decode(bytes);

/** @type {Record<string, (bytes: Uint8Array) => string | ArrayBuffer | void>} What the engine may ask. */
const answers = {
  encoding: encodingOf,
  letter: (code) => JSON.stringify(letterOf(Number(textOf(code)))),
  status: (status) => tell({ status: Number(textOf(status)) }),
  send: (piece) => tell({ piece }),
  want: (address) => tell({ want: textOf(address) }),
};

/** @param {WebAssembly.Module} module */
const engineOf = (module) => start({
  locateFile: () => '',
  instantiateWasm(/** @type {WebAssembly.Imports} */ imports, /** @type {(instance: WebAssembly.Instance) => void} */ take) {
    WebAssembly.instantiate(module, imports).then(take, (error) => tell({ failure: `${error}` }));
  },
  answer(/** @type {string} */ question, /** @type {Uint8Array} */ bytes) {
    const answer = answers[question](bytes);
    return typeof answer === 'object' ? new Uint8Array(answer) : new TextEncoder().encode(answer ?? '');
  },
});

/**
 * @param {Awaited<ReturnType<typeof start>>} engine
 * @param {Order} order
 */
function carryOut({ FS, _kingmaker_respond: respond }, { route, query, body, files }) {
  for (const [path, bytes] of files) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
    FS.writeFile(path, bytes, { canOwn: true });
  }
  /** @type {Files} */
  const made = new Map();
  answers.head = () => JSON.stringify({ route, query, bytes: body.size });
  answers.body = () => new FileReaderSync().readAsArrayBuffer(body);
  answers.keep = (path) => void made.set(textOf(path), FS.readFile(textOf(path)));
  respond();
  tell({ end: made });
}

addEventListener('message', ({ data: module }) => {
  const started = engineOf(module);
  addEventListener('message', ({ data: order }) =>
    started.then((engine) => carryOut(engine, order)).catch((error) => tell({ failure: `${error}` })));
}, { once: true });
