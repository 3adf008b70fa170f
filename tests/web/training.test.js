import assert from 'node:assert/strict';
import { pageTest, server } from './browser.js';
import { eventually } from './server.js';

pageTest('a curve grows during a real run, beside another, and a checkpoint is one click away', async (tab) => {
  const curves = (measure) => tab.view.locator(`[data-measure="${measure}"] polyline`)
    .evaluateAll((lines) => lines.map((line) => line.points.length));
  await tab.shows(tab.view, 'No runs yet');
  const trainer = server.start('train', '--out', 'runs/<i>live', '--time', '1h', '--threads', '1',
    '--set', 'probe.depth=2', '--set', 'probe.simulations=20');
  await tab.shows(tab.view.locator('.runs li'), /^<i>live.*Live/);
  const first = await eventually(async () => (await curves('value_loss'))[0]);
  await eventually(async () => (await curves('value_loss'))[0] > first + 1);
  await eventually(async () => (await curves('score'))[0] > 0);
  assert.ok(await tab.view.locator('[data-measure="score"] polygon').evaluate((band) => band.points.length) >= 2);
  await tab.board.locator('.piece').first().waitFor();
  await tab.press('Replay');
  await tab.shows(tab.view.locator('.replay'), /Ply [2-9] of/);
  trainer.kill('SIGINT');

  assert.equal(server.run('train', '--out', 'runs/other', '--games', '400', '--set', 'probe.share=0').status, 0);
  await eventually(async () => (await curves('draw_rate')).length === 2);
  await tab.view.getByRole('checkbox', { name: 'other' }).uncheck();
  await eventually(async () => (await curves('draw_rate')).length === 1);

  await tab.view.getByRole('button', { name: /Play step/ }).first().click();
  await tab.shows(tab.view.locator('.seats'), '<i>live, step');
  await tab.pick('11', '15');
  await tab.reaches(2);
}, { view: 'training' });
