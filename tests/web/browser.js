// A server, a headless browser, and the things a person does on the page.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';
import { eventually, startServer } from './server.js';

export const server = await startServer(...['reversi', 'pile', 'morris', 'pig', 'backgammon'].flatMap((name) => ['--plugin', join(process.env.KINGMAKER, `../tests/${name}.so`)]),
  '--game', 'checkers');
const { CHROMIUM, FIREFOX, KINGMAKER_ON_FILE } = process.env;

/** Runs `kingmaker site`, and gives the place of the file. */
export function siteOf(name, ...words) {
  const { status, stderr } = server.run('site', '--out', name, ...words);
  assert.equal(status, 0, stderr);
  return { url: pathToFileURL(join(server.folder, name)).href };
}

/** Where the page is, unless a test names a place. */
const home = KINGMAKER_ON_FILE ? siteOf('all.html') : server;
const browsers = {};
const downloadsPath = mkdtempSync(join(server.folder, 'downloads'));
after(() => Promise.all([...Object.values(browsers).map((browser) => browser.close()), server.stop()]));

// A stock Firefox is driven by WebDriver BiDi, over which it emulates neither touch nor reduced motion,
// and reports no downloads of a page's own making.
// Playwright after 1.64 needs a newer one than Debian's.
async function browserFor(reducedMotion) {
  if (!FIREFOX) return (browsers.chromium ??= await chromium.launch({ executablePath: CHROMIUM }));
  const firefoxUserPrefs = { 'ui.prefersReducedMotion': Number(reducedMotion === 'reduce') };
  return (browsers[reducedMotion] ??= await firefox.launch({ channel: 'moz-firefox', executablePath: FIREFOX, firefoxUserPrefs, downloadsPath }));
}

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };

export const inView = (locator) => locator.evaluateAll((nodes) => nodes.length > 0 && nodes.map((node) => node.getBoundingClientRect())
  .every(({ top, right, bottom }) => top >= 0 && right <= innerWidth && bottom <= innerHeight));

export class Tab {
  constructor(page) {
    this.page = page;
    this.view = page.locator('main > section:not([hidden])');
    this.board = this.view.locator('.board');
    this.status = this.view.locator('.status');
    this.remark = this.view.locator('.remark');
    this.dialog = page.getByRole('dialog');
  }

  static async open(context, view = '', { url } = home) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(`${url}#${view}`);
    return tab;
  }

  cell(name) { return this.board.locator(`[data-cell="${name}"]`); }
  press(name) { return this.page.getByRole('button', { name, exact: true }).click(); }
  tap(locator) { return FIREFOX ? locator.click() : locator.tap(); }
  marked(kind) { return this.board.locator(`.${kind}`).evaluateAll((cells) => cells.map((cell) => cell.dataset.cell).sort()); }
  moves() { return this.view.locator('button.move').allTextContents(); }
  shows(locator, text) { return locator.filter({ hasText: text }).first().waitFor(); }
  ready() { return this.board.and(this.page.locator('[data-open="true"]')).waitFor(); }
  async reaches(turns) { await this.view.locator(`[data-turns="${turns}"][aria-current]`).waitFor(); }

  async pick(...cells) {
    await this.ready();
    for (const name of cells) await this.cell(name).click();
  }

  async drag(from, to) {
    await this.ready();
    await this.cell(from).dragTo(this.cell(to));
  }

  /** Fills in the open dialog, by the labels of its fields, and starts the game. */
  async agree(fields) {
    await this.dialog.locator('details').evaluate((details) => (details.open = true));
    for (const [label, value] of Object.entries(fields)) {
      const control = this.dialog.getByLabel(label, { exact: true });
      if (value === true) await control.check();
      else if (await control.evaluate((node) => node.tagName === 'SELECT')) await control.selectOption(value);
      else await control.fill(value);
      await this.dialog.locator('button.primary:enabled').waitFor();
    }
    await this.press('Start');
    await this.dialog.waitFor({ state: 'detached' });
  }

  async newGame(fields) {
    await this.ready();
    await this.press('New game');
    await this.agree(fields);
  }

  async paste(text) {
    await this.dialog.getByLabel('Paste FEN or PDN').fill(text);
    await this.press('Load text');
  }

  async load(text, game) {
    await this.page.getByRole('link', { name: 'Analyse' }).click();
    await this.press('Load');
    if (game) await this.dialog.getByLabel('Game', { exact: true }).selectOption(game);
    await this.paste(text);
    await this.dialog.waitFor({ state: 'detached' });
  }

  /** Opens a file of several entries, and picks one. */
  async loadFile(file, number) {
    await this.press('Load');
    await this.dialog.getByLabel('Or open a file').setInputFiles(file);
    await this.dialog.getByLabel('Find a game').fill(`${number}`);
    await this.dialog.locator('.games button').first().click();
    await this.dialog.waitFor({ state: 'detached' });
  }

  /** Goes to a move of the list. */
  async visit(move) {
    const button = this.view.locator('button.move', { hasText: move }).first();
    await button.click();
    await button.and(this.page.locator('[aria-current]')).waitFor();
  }

  async playFrom(fen, fields) {
    await this.load(fen);
    await this.press('Play on');
    await this.agree(fields);
    await this.page.getByRole('button', { name: 'New game' }).waitFor();
  }

  async saved(button = 'Save PDN') {
    return (await this.savedBytes(button)).toString();
  }

  async savedBytes(button) {
    if (FIREFOX) {
      for (const name of readdirSync(downloadsPath)) rmSync(join(downloadsPath, name));
      await this.press(button);
      return eventually(() => {
        const [name, ...partial] = readdirSync(downloadsPath);
        // The file is there, empty, before its download begins.
        const bytes = /\.(pdn|html)$/.test(name) && partial.length === 0 && readFileSync(join(downloadsPath, name));
        return bytes.length > 0 && bytes;
      });
    }
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.press(button)]);
    return Buffer.concat(await (await download.createReadStream()).toArray());
  }
}

const isAt = (place, url) => (place === server ? url.includes(server.url.slice(0, -1)) : url.split('#')[0] === place.url || /^(blob|data):/.test(url));

/** A test on a fresh tab. It fails if the page logs an error, shows one, or asks another server. */
export function pageTest(name, act, { view, place = home, allowed = /$^/, reducedMotion = 'reduce', ...options } = {}) {
  test(name, async () => {
    const context = await (await browserFor(reducedMotion)).newContext({ reducedMotion, viewport: { width: 1280, height: 800 }, ...options });
    const errors = [];
    context.setDefaultTimeout(60_000);
    context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    context.on('weberror', (error) => errors.push(`${error.error()}`));
    context.on('request', (request) => isAt(place, request.url()) || errors.push(request.url()));
    try {
      const tab = await Tab.open(context, view, place);
      await act(tab, context);
      errors.push(...await tab.page.locator('.notice span').allTextContents());
    } finally {
      await context.close();
      assert.deepEqual(errors.filter((error) => !allowed.test(error)), []);
    }
  });
}
