// Times a large file in the page: KINGMAKER=PROGRAM CHROMIUM=BROWSER node tests/web/large_file.js FILE.pdn
import { chromium } from 'playwright-core';
import { startServer } from './server.js';

const server = await startServer();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const [loads, surveys] = [[], []];
for (let round = 0; round < 5; ++round) {
  const page = await browser.newPage({ reducedMotion: 'reduce' });
  await page.goto(`${server.url}#analyse`);
  await page.locator('.lines li').first().waitFor();
  await page.getByRole('button', { name: 'Load', exact: true }).click();
  const start = performance.now();
  await page.getByLabel('Or open a file').setInputFiles(process.argv[2]);
  await page.waitForFunction(() => document.querySelector('dialog .games button'));
  loads.push(performance.now() - start);
  await page.locator('dialog .games button').nth(round).click();
  await page.locator('.review[data-done="true"]').waitFor();
  // From the press of a key until the moves of the next position are listed, with the engine on.
  for (let ply = 0; ply < 20; ++ply) {
    await page.waitForTimeout(200);
    surveys.push(await page.evaluate(() => new Promise((resolve) => {
      const pressed = performance.now();
      new MutationObserver(() => resolve(performance.now() - pressed)).observe(document.querySelector('.explorer'), { attributeFilter: ['data-fen'] });
      document.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
    })));
  }
  await page.close();
}
for (const [name, times] of Object.entries({ loads, surveys })) {
  times.sort((a, b) => a - b);
  console.log(`${times.length} ${name}: median ${times[times.length >> 1].toFixed(0)} ms, longest ${times.at(-1).toFixed(0)} ms`);
}
await Promise.all([browser.close(), server.stop()]);
