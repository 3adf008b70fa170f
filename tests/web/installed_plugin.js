// Usage: node installed_plugin.js FOLDER. Plays a whole game in the browser against the run there.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startServer } from './server.js';

const folder = process.argv[2];
const server = await startServer(join(folder, 'runs/reversi'), '--plugin', join(folder, 'build/reversi.so'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ reducedMotion: 'reduce' });
await page.goto(server.url);
const view = page.locator('main > section:not([hidden])');
const over = view.locator('.status', { hasText: /wins|draw/i });
const choice = view.locator('.cell.movable').or(view.getByRole('button', { name: 'Pass', exact: true }));
for (await choice.or(over).first().waitFor(); (await over.count()) === 0; await choice.or(over).first().waitFor()) {
  const played = await view.locator('button.move').count();
  await choice.first().click();
  await view.locator('button.move').nth(played).waitFor();
}
assert.ok((await view.locator('button.move').count()) > 8);
console.log(await over.textContent());
await browser.close();
await server.stop();
