import assert from 'node:assert/strict';
import { inView, pageTest, PHONE, server, Tab } from './browser.js';
import { eventually } from './server.js';

const PEOPLE = { White: 'human' };

/** Makes the moves of the club level for the person, by `pick`, until the page says it is over. */
async function playOut(tab, game, pick) {
  for (;;) {
    const [over, actions] = await (await tab.page.waitForFunction(() => {
      const view = document.querySelector('.table');
      const ended = !view.querySelector('.status').textContent.includes('to move');
      return (ended || view.querySelector('.board').dataset.open === 'true') &&
        [ended, [...view.querySelectorAll('button.move')].map((move) => move.textContent)];
    })).jsonValue();
    if (over) return (await server.request('game', { game, actions })).json;
    const { route } = (await server.request('move', { game, actions, level: 'expert', seed: 1 })).json;
    await pick(route);
  }
}

for (const [game, opponent, picks] of [
  ['checkers', 'White', (route) => route],
  ['kalah', 'North', (route) => route.slice(0, 1)],
  ['chinese-checkers', 'Green', (route) => [route[0], route.at(-1)]],
]) {
  pageTest(`a whole game of ${game}, and the rematch`, async (tab) => {
    await tab.newGame({ Game: game, [`${opponent}’s level`]: 'child' });
    const end = await playOut(tab, game, async (route) => {
      for (const cell of picks(route)) await tab.cell(cell).click({ force: true });
      if ((await tab.marked('selected')).length > 1) await tab.cell(route.at(-1)).click({ force: true });
    });
    assert.notEqual(end.result, '*');
    assert.match(await tab.status.textContent(), end.winner === null ? /^Drawn/ : new RegExp(`^${end.seats[end.winner]} wins`));
    assert.ok((await tab.saved()).includes(`[Result "${end.result}"]`));
    await tab.press('Rematch');
    await tab.ready();
    const { history } = (await server.request('game', { game, actions: await tab.moves() })).json;
    // In Kalah the engine may have earned a second move.
    assert.deepEqual(new Set(history.map(({ seat }) => seat)), new Set([0]));
    const you = tab.view.locator('.seats li', { hasText: 'You' });
    assert.equal(await you.locator('small').textContent(), opponent);
    assert.equal(await you.locator('.points').textContent(), `${end.winner === null ? 0.5 : 1 - end.winner}`);
  });
}

pageTest('a forced capture is explained, and an ambiguous jump goes step by step', async (tab) => {
  await tab.playFrom('B:W6,7,14,15,32:B2,4', PEOPLE);
  await tab.pick('4');
  await tab.shows(tab.remark, 'Capture is compulsory');
  await tab.pick('2');
  assert.deepEqual(await tab.marked('target'), ['11', '9']);
  await tab.pick('18');
  await tab.shows(tab.remark, 'one jump at a time');
  await tab.pick('11');
  assert.deepEqual([await tab.marked('target'), await tab.moves()], [['18'], []]);
  await tab.drag('11', '18');
  await tab.reaches(1);
  assert.deepEqual(await tab.moves(), ['2x11x18']);
  assert.deepEqual(await tab.marked('last'), ['11', '18', '2']);
}, { reducedMotion: 'no-preference' });

pageTest('a king may jump round to where it began', async (tab) => {
  await tab.playFrom('B:W6,7,14,15,32:BK2', PEOPLE);
  await tab.pick('2', '9', '18', '11', '2');
  await tab.reaches(1);
  assert.deepEqual(await tab.moves(), ['2x9x18x11x2']);
});

pageTest('a chain of hops goes on until its last hole is picked again', async (tab) => {
  await tab.playFrom('R:a1,b1,b2,c1,c2,c3,d1,e6,f6,h5:n1,n2,n3,n4,o1,o2,o3,p1,p2,q1:0', { Green: 'human' });
  await tab.pick('e6', 'g6');
  await tab.shows(tab.remark, 'Hop on');
  assert.deepEqual([await tab.marked('target'), await tab.moves()], [['i4'], []]);
  await tab.pick('g6');
  await tab.reaches(1);
  await tab.press('Undo');
  await eventually(async () => (await tab.moves()).length === 0);
  await tab.drag('e6', 'g6');
  await tab.drag('g6', 'i4');
  await tab.reaches(1);
  assert.match((await tab.moves())[0], /^e6-.*i4$/);
});

pageTest('in Kalah the stones are sown one by one, and an extra turn, a capture and the end are named', async (tab) => {
  await tab.playFrom('S:0,2,0,0,0,1,17:0,0,5,0,0,0,23', { North: 'human' });
  await tab.pick('S6');
  await tab.shows(tab.remark, 'South has an extra turn');
  await tab.ready();
  await tab.page.evaluate(() => {
    window.seen = new Set();
    const counts = (cells) => cells.map((name) => document.querySelector(`[data-cell="${name}"]`).ariaLabel.match(/(\d+) stones/)[1]).join();
    new MutationObserver(() => window.seen.add(counts(['S2', 'S3', 'S4', 'N3', 'S']))).observe(document.querySelector('.pieces'), { childList: true });
  });
  await tab.pick('S2');
  await tab.shows(tab.remark, 'South captures it and the 5 stones opposite. North’s pits are empty, so the game ends, and South banks the 1 stone left');
  await tab.view.getByLabel('South store, 25 stones').waitFor();
  assert.deepEqual(await tab.page.evaluate(() => [...window.seen]), ['0,0,0,5,18', '0,1,0,5,18', '0,1,1,5,18', '0,1,0,0,24', '0,0,0,0,25']);
}, { reducedMotion: 'no-preference' });

pageTest('running out of time loses the game, or by option the turn', async (tab) => {
  await tab.page.clock.install();
  await tab.newGame({ ...PEOPLE, 'Seconds a move': '300' });
  await tab.ready();
  await tab.page.clock.fastForward(200_000);
  await tab.page.reload();
  await tab.shows(tab.view.getByRole('timer'), /^(1:[0-4]|0:)/);
  await tab.page.clock.fastForward(101_000);
  await tab.shows(tab.status, 'White wins: out of time');
  await tab.press('New game');
  await tab.agree({ 'Running out on a move loses only the turn': true });
  await tab.ready();
  await tab.page.clock.fastForward(301_000);
  await tab.shows(tab.remark, 'Black ran out of time and lost the turn');
  assert.match(await tab.saved(), /\/FEN "W:/);
});

pageTest('under touch-move another piece is refused, even after a reload, or loses', async (tab) => {
  await tab.newGame({ ...PEOPLE, 'Touch-move': 'refuse' });
  await tab.pick('11');
  await tab.board.locator('.forced').waitFor();
  await tab.page.reload();
  await tab.pick('9', '13');
  await tab.shows(tab.remark, 'the piece on 11');
  await tab.drag('11', '16');
  await tab.reaches(1);
  assert.deepEqual(await tab.moves(), ['11-16']);
  await tab.newGame({ 'Touch-move': 'lose' });
  await tab.pick('11');
  await tab.board.locator('.forced').waitFor();
  assert.deepEqual([await tab.marked('movable'), await tab.marked('forced')], [['11'], ['11']]);
  await tab.pick('9', '13');
  await tab.shows(tab.status, 'White wins: touch-move');
});

pageTest('a reload loses nothing, and two tabs are two games', async (tab, context) => {
  await tab.newGame({ ...PEOPLE, 'Black’s name': '<b>x</b>' });
  await tab.drag('11', '15');
  await tab.reaches(1);
  const other = await Tab.open(context);
  await other.pick('9', '13');
  await other.reaches(2);
  await tab.page.reload();
  await tab.ready();
  assert.deepEqual(await tab.moves(), ['11-15']);
  assert.deepEqual(await tab.view.locator('.seats b').allTextContents(), ['Person', '<b>x</b>']);
  assert.equal((await other.moves())[0], '9-13');
});

pageTest('hint, undo, flip, draw offers and resigning', async (tab) => {
  await tab.ready();
  await tab.press('Hint');
  await tab.board.locator('.arrow.hint').waitFor({ state: 'attached' });
  await tab.pick('11', '15');
  await tab.reaches(2);
  await tab.press('Previous move');
  await tab.shows(tab.remark, 'An earlier position');
  await tab.press('Undo');
  await eventually(async () => (await tab.moves()).length === 0);
  const top = async () => (await tab.cell('1').boundingBox()).y < (await tab.cell('32').boundingBox()).y;
  assert.equal(await top(), false);
  await tab.press('Flip');
  assert.equal(await top(), true);
  await tab.press('Resign');
  await tab.press('Yes, resign');
  await tab.shows(tab.status, 'White wins: resignation');
  await tab.playFrom('B:WK29,K30,K31:BK1', {});
  await tab.press('Offer draw');
  await tab.shows(tab.remark, 'White declines');
  await tab.playFrom('B:WK29:BK1,K2,K3', {});
  await tab.press('Offer draw');
  await tab.shows(tab.status, 'Drawn: agreed');
});

pageTest('engines play each other from a random opening, six at a table', async (tab) => {
  await tab.newGame({ Game: 'chinese-checkers', Players: '6', Red: 'greedy', 'Start from a random opening': true });
  await tab.view.locator('[data-turns="14"]').waitFor();
  await tab.press('Pause');
  assert.equal(await tab.view.locator('.seats li').count(), 6);
  const emblems = await tab.board.locator('.piece').evaluateAll((pegs) => pegs.map((peg) => getComputedStyle(peg, '::after').clipPath));
  assert.deepEqual([emblems.length, new Set(emblems).size], [60, 6]);
});

pageTest('the keyboard alone makes moves, on labelled squares', async (tab) => {
  const { keyboard } = tab.page;
  const focused = () => tab.page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? '');
  await tab.ready();
  while (!(await focused()).startsWith('Square')) await keyboard.press('Tab');
  assert.equal(await focused(), 'Square 32, White man');
  while (!(await focused()).includes('can move')) await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await keyboard.press('ArrowUp');
  assert.match(await focused(), /empty, legal target/);
  await keyboard.press('Space');
  await tab.reaches(2);
  await tab.ready();
  while (await focused() !== 'Type a move') await keyboard.press('Tab');
  await keyboard.type((await server.request('game', { actions: await tab.moves() })).json.legal[0].move);
  await keyboard.press('Enter');
  await tab.view.locator('[data-turns="3"]').waitFor();
});

pageTest('a phone plays by touch with the board and its steps in view, and no view is wider than it', async (tab) => {
  await tab.newGame({ 'Minutes a game': '600', 'Seconds a move': '7200', 'Black’s name': 'A name that goes on and on and on' });
  await tab.ready();
  assert.ok(await inView(tab.view.getByRole('timer')));
  await tab.tap(tab.cell('11'));
  await tab.tap(tab.cell('15'));
  await tab.reaches(2);
  for (const name of await tab.page.locator('nav a').allTextContents()) {
    await tab.tap(tab.page.getByRole('link', { name }));
    await tab.page.getByRole('region', { name }).waitFor();
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth) <= PHONE.viewport.width, name);
    for (const top of name === 'Training' ? [] : [10_000, 0]) {
      await tab.ready();
      await tab.page.evaluate((y) => scrollTo(0, y), top);
      assert.ok(await inView(tab.view.locator('.board, .steps')), `${name} at ${top}`);
    }
  }
}, { ...PHONE, colorScheme: 'dark' });
