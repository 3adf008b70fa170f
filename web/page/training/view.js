import { ask, catalog } from '../api.js';
import { button, element, field, menu } from '../dom.js';
import { causeOf, clockText, compact, percent } from '../format.js';
import { recall, remember } from '../memory.js';
import { chart } from './chart.js';
import { Replay } from './replay.js';

const POLL_MILLISECONDS = 1500;
/** A trainer writes its metrics at least every ten seconds or so. */
const LIVE_SECONDS = 20;
const STYLES = 5;

/** @type {import('./chart.js').Measure[]} */
const MEASURES = [
  { key: 'score', title: 'Score against the baseline', text: percent, including: [0, 1] },
  { key: 'value_loss', title: 'Value loss', text: (value) => `${Number(value.toFixed(3))}` },
  { key: 'policy_loss', title: 'Policy loss', text: (value) => `${Number(value.toFixed(3))}` },
  { key: 'positions_per_s', title: 'Positions a second', text: compact, including: [0] },
  { key: 'draw_rate', title: 'Draw rate', text: percent, including: [0] },
  { key: 'game_plies', title: 'Game length in plies', text: compact, including: [0] },
];

/**
 * Replaces a node's children only when what they show has changed, so that focus stays.
 * @param {HTMLElement} node
 * @param {unknown} facts
 * @param {() => Node[]} make
 */
function refill(node, facts, make) {
  if (node.dataset.facts === JSON.stringify(facts)) return;
  node.dataset.facts = JSON.stringify(facts);
  const focused = node.contains(document.activeElement) && document.activeElement?.getAttribute('aria-label');
  node.replaceChildren(...make());
  for (const control of node.querySelectorAll('button, input')) {
    if (control instanceof HTMLElement && control.getAttribute('aria-label') === focused) control.focus();
  }
}

/** @param {Progress} progress */
function summaryOf({ metrics, idle_seconds: idle, probe_depth: depth }) {
  const { seconds = 0, games = 0 } = metrics.at(-1) ?? {};
  const live = idle !== null && idle < LIVE_SECONDS ? 'Live · ' : '';
  return `${live}${clockText(seconds)} · ${compact(games)} games · baseline depth ${depth}`;
}

export class TrainingView {
  /** @type {Record<string, boolean>} Which runs are drawn. */
  #drawn = recall('training') ?? {};
  #runs = element('ul', { class: 'runs' });
  #problem = element('p', { class: 'aside', role: 'status' });
  #charts = element('div', { class: 'charts' });
  #followed = element('select');
  #checkpoints = element('ul', { class: 'checkpoints' });
  #details = element('div', { class: 'card stack', hidden: true }, field('Checkpoints of', this.#followed), this.#checkpoints);
  #replayed = '';
  #timer = 0;
  #polls = 0;
  #replay;
  #play;

  /**
   * @param {(run: Source, player: string) => unknown} play
   * @param {(record: GameRecord) => unknown} analyse
   */
  constructor(play, analyse) {
    this.#play = play;
    this.#replay = new Replay(analyse);
    this.#followed.addEventListener('change', () => this.enter());
    this.node = element('section', { class: 'training', 'aria-label': 'Training' },
      element('div', { class: 'stack' },
        element('div', { class: 'card' }, element('h2', {}, 'Runs'), this.#runs, this.#problem), this.#charts),
      element('div', { class: 'stack' }, this.#replay.node, this.#details));
  }

  async enter() {
    this.leave();
    const poll = this.#polls;
    try {
      const { runs } = await catalog();
      const sound = runs.filter(({ error }) => !error);
      sound.forEach(({ id }, index) => (this.#drawn[id] ??= index < STYLES));
      const progress = await Promise.all(sound.filter(({ id }) => this.#drawn[id])
        .map(({ id }) => ask(`run?id=${encodeURIComponent(id)}`)));
      if (poll === this.#polls) await this.#show(runs, progress);
    } catch (error) {
      this.#problem.textContent = causeOf(error);
    }
    if (poll === this.#polls) this.#timer = setTimeout(() => this.enter(), POLL_MILLISECONDS);
  }

  leave() {
    ++this.#polls;
    clearTimeout(this.#timer);
  }

  /**
   * @param {Source[]} runs
   * @param {Progress[]} progress Of those that are drawn.
   */
  async #show(runs, progress) {
    const all = runs.map((run, index) => ({ run, style: index % STYLES, of: progress.find(({ id }) => id === run.id) }));
    const drawn = all.flatMap(({ run, style, of }) => (of ? [{ run, style, of }] : []));
    this.#problem.textContent = runs.length > 0 ? '' : 'No runs yet. Start “./run train” in a terminal, and it appears here.';
    refill(this.#runs, runs, () => all.map(({ run, style }) => this.#runRow(run, style)));
    this.#runs.querySelectorAll('small').forEach((note, index) => {
      const { run, of } = all[index];
      note.textContent = run.error ?? (of ? `${run.label} · ${summaryOf(of)}` : `${run.label}`);
    });
    const curves = drawn.map(({ run, style, of }) => ({ name: run.name, style, rows: of.metrics }));
    refill(this.#charts, curves.map(({ name, style, rows }) => [name, style, rows.at(-1)]),
      () => (curves.length > 0 ? MEASURES.map((measure) => chart(measure, curves)) : []));

    const newest = drawn.toSorted((a, b) => (a.of.idle_seconds ?? 0) - (b.of.idle_seconds ?? 0))[0];
    const followed = drawn.find(({ run }) => run.id === this.#followed.value) ?? newest;
    const options = drawn.map(({ run }) => [run.id, run.name]);
    refill(this.#followed, options, () => [...menu(options).options]);
    this.#followed.value = followed?.run.id ?? '';
    this.#details.hidden = !followed;
    if (followed) {
      refill(this.#checkpoints, [followed.run.id, followed.of.checkpoints],
        () => this.#checkpointRows(followed.run, followed.of));
    }
    const switched = this.#replayed !== this.#followed.value;
    this.#replayed = this.#followed.value;
    await this.#replay.offer(followed?.of.recent_game ?? null, switched);
  }

  /**
   * @param {Source} run
   * @param {number} style
   */
  #runRow({ id, name, error }, style) {
    const box = element('input', { type: 'checkbox', checked: this.#drawn[id], disabled: Boolean(error), 'aria-label': name });
    box.addEventListener('change', () => {
      this.#drawn[id] = box.checked;
      remember('training', this.#drawn);
      this.enter();
    });
    return element('li', {}, element('label', { class: 'check' }, box, element('b', { class: `key run-${style}` }, name)),
      element('small'));
  }

  /**
   * @param {Source} run
   * @param {Progress} progress
   */
  #checkpointRows(run, { checkpoints, metrics }) {
    return checkpoints.toReversed().map(({ id, steps }) => {
      const { seconds = 0 } = metrics.find((row) => row.steps >= steps) ?? metrics.at(-1) ?? {};
      return element('li', {}, element('span', {}, `Step ${steps.toLocaleString('en')}`),
        element('small', {}, clockText(seconds)),
        button('Play', () => this.#play(run, id), { 'aria-label': `Play step ${steps}` }));
    });
  }
}
