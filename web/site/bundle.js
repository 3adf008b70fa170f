// Usage: node bundle.js ENGINE.mjs VERSION OUT. Puts the page and the compiled engine into one HTML
// file, to which `kingmaker site` appends the models.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { buildSync } from 'esbuild';

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; " +
  "style-src 'unsafe-inline'; img-src data:";

const [glue, version, out] = process.argv.slice(2);
const pathOf = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} options
 */
const bundled = (entry, options = {}) =>
  buildSync({ entryPoints: [pathOf(entry)], bundle: true, minify: true, ...options, write: false }).outputFiles[0].text;

const worker = bundled('worker.js', { format: 'iife', alias: { 'compiled-engine': glue }, define: { 'import.meta.url': '""' } });
const script = bundled('start.js', { format: 'esm', define: { WORKER_SCRIPT: JSON.stringify(worker) } });
const engine = deflateSync(readFileSync(glue.replace(/mjs$/, 'wasm')), { level: 9 }).toString('base64');
const icon = `data:image/svg+xml;base64,${readFileSync(pathOf('../page/icon.svg'), 'base64')}`;

const page = readFileSync(pathOf('../page/index.html'), 'utf8')
  .replace('<!doctype html>', `$&<!-- Kingmaker ${version} -->`)
  .replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}">$&`)
  .replace(/\s*<\/body>\s*<\/html>/, '')
  .replaceAll('icon.svg', icon)
  .replace(/<link rel="stylesheet" href="(.*?)">/g, (_, name) => `<style>${bundled(`../page/${name}`)}</style>`)
  .replace('<script type="module" src="main.js">', () => `<script type="module">${script}`);
writeFileSync(out, `${page}<script type="text/plain" id="engine">${engine}</script>\n`);
