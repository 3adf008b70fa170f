import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pageTest, server } from './browser.js';
import { eventually } from './server.js';

pageTest('a curve grows during a real run, beside another, and a checkpoint is one click away', async (tab) => {
  const curves = (measure) => tab.view.locator(`[data-measure="${measure}"] polyline`)
    .evaluateAll((lines) => lines.map((line) => line.points.length));
  await tab.shows(tab.view, 'No runs yet');
  const trainer = server.start('train', '--out', 'runs/<i>live', '--time', '1h', '--threads', '1',
    '--set', 'probe.depth=2', '--set', 'probe.simulations=20');
  await tab.shows(tab.view.locator('.runs li'), /^<i>live.*Training.*done.*(59:\d\d|1:00:00) left/);
  const first = await eventually(async () => (await curves('value_loss'))[0]);
  await eventually(async () => (await curves('value_loss'))[0] > first + 1);
  await eventually(async () => (await curves('score'))[0] > 0);
  assert.ok(await tab.view.locator('[data-measure="score"] polygon').evaluate((band) => band.points.length) >= 2);
  await tab.board.locator('.piece').first().waitFor();
  await tab.press('Replay');
  await tab.shows(tab.view.locator('.replay'), /Ply [2-9] of/);
  await tab.press('First position');
  await tab.press('Next move');
  await tab.shows(tab.view.locator('.replay'), /Ply 1 of.*Replay/);
  trainer.kill('SIGINT');
  await tab.shows(tab.view.locator('.runs li'), /^<i>live.*Stopped early.*left/);
  const colour = () => tab.view.locator('.runs li', { hasText: 'live' }).getAttribute('class');
  const own = await colour();

  assert.equal(server.run('train', '--out', 'runs/0ther', '--games', '400', '--set', 'probe.share=0').status, 0);
  await eventually(async () => (await curves('draw_rate')).length === 2);
  await tab.shows(tab.view.locator('.runs li').first(), /^0ther.*Finished/);
  assert.equal(await colour(), own);
  await tab.shows(tab.view.locator('.differing tr'), /^probe.depth62$/);
  assert.equal(await tab.view.locator('.differing tr', { hasText: 'run.seed' }).count(), 0);
  await tab.view.getByRole('checkbox', { name: '0ther' }).uncheck();
  await eventually(async () => (await curves('draw_rate')).length === 1);

  await tab.press('Analyse game');
  await tab.reaches(1);
  await tab.page.getByRole('link', { name: 'Training' }).click();
  await tab.view.getByRole('button', { name: /Play step/ }).first().click();
  await tab.shows(tab.view.locator('.seats'), '<i>live, step');
  await tab.pick('11', '15');
  await tab.reaches(2);
}, { view: 'training' });

pageTest('ratings are drawn with the best marked, and the readout gives the values under the pointer', async (tab) => {
  assert.equal(server.run('train', '--game', 'kalah', '--out', 'runs/rated', '--time', '5s', '--set', 'probe.share=0').status, 0);
  await tab.view.getByLabel('Checkpoints of').selectOption('run:rated');
  await tab.shows(tab.view, 'their ratings appear here');
  const { ratings, best, level_with_best: level } = JSON.parse(server.run('eval', 'runs/rated', '--margin', '250', '--json').stdout);
  const chart = tab.view.locator('.charts [data-measure="elo"]');
  await chart.locator('.best').waitFor();
  const elo = Math.round(ratings.find(({ name }) => name === best).elo);
  await tab.shows(tab.view.locator('.checkpoints li'), `${Number(best.match(/step-(\d+)/)[1]).toLocaleString('en')}★ ${level.length > 0 ? 'top' : 'best'}${elo}`);
  const rated = ratings.filter(({ name }) => name.includes('step-'));
  for (const index of [0, rated.length - 1]) {
    await chart.scrollIntoViewIfNeeded();
    const { x, y } = await chart.evaluate((node, at) => node.querySelectorAll('g:not(.cursor) circle')[at].getBoundingClientRect().toJSON(), index);
    await tab.page.mouse.move(x + 2, y + 2);
    await tab.shows(chart.locator('.readout'), `rated${Math.round(rated[index].elo)} (${Math.round(rated[index].elo_low)} to`);
  }
  const { seconds } = JSON.parse(server.run('train', '--out', 'runs/rated', '--time', '2s', '--json').stdout);
  await tab.shows(tab.view, 'their ratings appear here');
  await chart.locator('.best').waitFor({ state: 'detached' });
  await tab.shows(tab.view.locator('.checkpoints li').first(), `0:0${Math.round(seconds)}Play`);
  assert.equal((await server.request('run?id=run:rated')).json.settings['run.time'], '"7s"');
}, { view: 'training' });

pageTest('an experiment shows its arms as bands', async (tab) => {
  const { arms } = JSON.parse(server.run('experiment', '--game', 'kalah', '--vary', 'search.simulations=16,4', '--seeds', '2',
    '--games', '100', '--play', 'search=policy', '--out', 'runs/trial', '--json').stdout);
  await tab.shows(tab.view.locator('.runs li'), /^trial.*Finished/);
  const card = tab.view.locator('.experiment');
  assert.deepEqual(await card.locator('.arms b').allTextContents(), arms.map(({ name }) => name));
  await tab.shows(card.locator('.arms li').last(), `${Math.abs(Math.round(arms[1].elo))} Elo`);
  await card.locator('polygon').first().waitFor({ state: 'attached' });
  assert.deepEqual(await card.locator('polygon').evaluateAll((bands) => bands.map((band) => band.points.length)),
    arms.map(({ curve }) => 2 * curve.length));
  // More seeds are asked for, and it is killed before any has been rated.
  const design = join(server.folder, 'runs/trial/experiment.toml');
  writeFileSync(design, readFileSync(design, 'utf8').replace('seeds = 2', 'seeds = 5'));
  await tab.shows(card.locator('.arms li').last(), '2 of 5 seeds');
  await tab.shows(tab.view.locator('.runs li'), /^trial.*Stopped early/);
}, { view: 'training' });

test('a killed run has the figures that it will go on from', async () => {
  const trainer = server.start('train', '--game', 'kalah', '--out', 'runs/killed', '--time', '1h', '--set', 'probe.share=0');
  const progress = async () => (await server.request('run?id=run:killed')).json;
  await eventually(async () => {
    const { metrics, checkpoints } = await progress();
    return checkpoints?.length > 1 && metrics.at(-1).steps > checkpoints.at(-1).steps;
  });
  trainer.kill('SIGKILL');
  await once(trainer, 'exit');
  const { games, seconds, metrics, checkpoints } = await progress();
  assert.ok(metrics.at(-1).games <= games);
  assert.ok(Math.abs(checkpoints.at(-1).seconds - seconds) < 0.01);
  assert.equal(JSON.parse(server.run('train', '--out', 'runs/killed', '--games', '10', '--json').stdout).games, games + 10);
});
