import { askAbout, catalog, siteOf } from '../api.js';
import { button, element, field, refill, refillMenu } from '../dom.js';
import { download } from '../download.js';
import { causeOf, clockText, compact, isBound, percent } from '../format.js';
import { Chart } from './chart.js';
import { Choices } from './choices.js';
import { ExperimentCard } from './experiment.js';
import { Replay } from './replay.js';
import { RunList } from './run_list.js';
import { SettingsTable } from './settings_table.js';

const POLL_MILLISECONDS = 1500;

/** @type {import('./chart.js').Measure[]} */
const MEASURES = [
  { key: 'score', title: 'Score against the run’s opponent', text: percent, including: [0, 1] },
  { key: 'value_loss', title: 'Value loss', text: (value) => `${Number(value.toFixed(3))}` },
  { key: 'policy_loss', title: 'Policy loss', text: (value) => `${Number(value.toFixed(3))}` },
  { key: 'positions_per_s', title: 'Positions a second', text: compact, including: [0] },
  { key: 'busy', title: 'Cores busy', text: percent, including: [0, 1] },
  { key: 'learner_wait', title: 'Learner’s wait for games', text: percent, including: [0, 1] },
  { key: 'draw_rate', title: 'Draw rate', text: percent, including: [0] },
  { key: 'game_plies', title: 'Game length in plies', text: compact, including: [0] },
];

/** @param {Elo} rating */
function ratingText({ elo, elo_low: low, elo_high: high }) {
  const bounds = [isBound(low) && `over ${Math.round(low)}`, isBound(high) && `under ${Math.round(high)}`].filter(Boolean);
  return bounds.length === 2 ? `${Math.round(elo)} ±${Math.round(high - elo)}` : `${Math.round(elo)}, ${bounds[0] ?? 'unbounded'}`;
}

/** @typedef {{source: Source, style: number, progress: Progress, ratings?: Ratings}} Drawn */

export class TrainingView {
  #choices = new Choices();
  #runs = new RunList((source, drawn) => {
    this.#choices.tick(source, drawn);
    this.enter();
  });
  #problem = element('p', { class: 'aside', role: 'status' });
  #elo = new Chart({ key: 'elo', title: 'Rating, with the best checkpoint starred', text: (elo) => `${Math.round(elo)}` });
  #charts = MEASURES.map((measure) => new Chart(measure));
  #unrated = element('p', { class: 'aside' });
  #settings = new SettingsTable();
  #experiments = element('div', { class: 'stack' });
  /** @type {Map<string, ExperimentCard>} */
  #cards = new Map();
  /** @type {Map<string, {stamp: string, ratings: Promise<Ratings | undefined>}>} */
  #rated = new Map();
  #followed = element('select');
  #checkpoints = element('ul', { class: 'checkpoints' });
  #details = element('div', { class: 'card stack', hidden: true }, field('Checkpoints of', this.#followed), this.#checkpoints, this.#unrated);
  #replayed = '';
  #timer = 0;
  #polls = 0;
  #replay;
  #play;

  /**
   * @param {(run: Source, player: string) => unknown} play
   * @param {(record: GameRecord, turns: number) => unknown} analyse
   */
  constructor(play, analyse) {
    this.#play = play;
    this.#replay = new Replay(analyse);
    this.#followed.addEventListener('change', () => this.enter());
    this.node = element('section', { class: 'training', 'aria-label': 'Training' },
      element('div', { class: 'stack' },
        element('div', { class: 'card' }, element('h2', {}, 'Runs'), this.#runs.node, this.#problem), this.#settings.node, this.#experiments,
        element('div', { class: 'charts' }, this.#elo.node, ...this.#charts.map(({ node }) => node))),
      element('div', { class: 'stack' }, this.#replay.node, this.#details));
  }

  async enter() {
    this.leave();
    const poll = this.#polls;
    try {
      const { runs, experiments } = await catalog();
      this.#choices.meet(runs, experiments);
      const [ofRuns, ofExperiments] = await Promise.all([
        Promise.all(runs.map((source) => this.#askAboutRun(source))),
        Promise.all(experiments.map((source) => this.#askAboutExperiment(source)))]);
      if (poll !== this.#polls) return;
      const all = [...ofRuns, ...ofExperiments];
      this.#runs.show(all);
      this.#problem.textContent = all.length > 0 ? '' : 'No runs yet. Start “./run train” in a terminal, and it appears here.';
      this.#showExperiments(ofExperiments);
      await this.#showRuns(ofRuns.flatMap(({ progress, ...rest }) => (progress ? [{ ...rest, progress }] : [])));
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
   * A run that cannot be read says why, and leaves the others drawn.
   * @param {Source} source
   * @returns {Promise<import('./run_list.js').Listed & {style: number, ratings?: Ratings}>}
   */
  async #askAboutRun(source) {
    const listed = { source, drawn: this.#choices.isDrawn(source), style: this.#choices.styleOf(source), state: source.state };
    if (!listed.drawn) return listed;
    try {
      /** @type {Progress} */
      const progress = await askAbout('run', source.id);
      const { rated: stamp } = progress;
      if (stamp && stamp !== this.#rated.get(source.id)?.stamp) {
        this.#rated.set(source.id, { stamp, ratings: askAbout('ratings', source.id).catch(() => undefined) });
      }
      return { ...listed, state: progress.state, progress, ratings: stamp ? await this.#rated.get(source.id)?.ratings : undefined };
    } catch (error) {
      return { ...listed, problem: causeOf(error) };
    }
  }

  /**
   * @param {Source} source
   * @returns {Promise<import('./run_list.js').Listed & {experiment?: Experiment}>}
   */
  #askAboutExperiment(source) {
    const listed = { source, drawn: this.#choices.isDrawn(source) };
    return askAbout('experiment', source.id)
      .then((experiment) => ({ ...listed, state: experiment.state, experiment }), (error) => ({ ...listed, problem: causeOf(error) }));
  }

  /** @param {{source: Source, drawn: boolean, experiment?: Experiment}[]} all */
  #showExperiments(all) {
    const cards = all.flatMap(({ source: { id, name }, drawn, experiment }) => {
      if (!drawn || !experiment) return [];
      const card = this.#cards.get(id) ?? new ExperimentCard(name);
      this.#cards.set(id, card);
      card.show(experiment);
      return [{ id, card }];
    });
    this.#experiments.hidden = cards.length === 0;
    refill(this.#experiments, cards.map(({ id }) => id), () => cards.map(({ card }) => card.node));
  }

  /** @param {Drawn[]} drawn */
  async #showRuns(drawn) {
    const named = drawn.map(({ source: { name }, style }) => ({ name, style }));
    const curves = drawn.map(({ progress }, index) => ({ ...named[index], rows: progress.metrics }));
    for (const chart of this.#charts) chart.show(curves);
    const rated = drawn.filter(({ ratings }) => ratings);
    const oneGame = rated.every(({ source }) => source.label === rated[0].source.label);
    this.#elo.show(
      drawn.map(({ ratings }, index) => ({
        ...named[index],
        rows: ratings?.checkpoints.map(({ id, ...row }) => ({ ...row, best: Number(id === ratings.best) })) ?? [],
      })),
      (oneGame && rated[0]?.ratings?.rungs.map(({ name, elo }) => ({ name, value: elo }))) || []);
    this.#settings.show(drawn.map(({ progress: { settings } }, index) => ({ ...named[index], settings })));

    const newest = drawn.toSorted((a, b) => (a.progress.idle_seconds ?? 0) - (b.progress.idle_seconds ?? 0))[0];
    const followed = drawn.find(({ source }) => source.id === this.#followed.value) ?? newest;
    refillMenu(this.#followed, drawn.map(({ source }) => [source.id, source.name]));
    this.#followed.value = followed?.source.id ?? '';
    this.#details.hidden = !followed;
    if (followed) {
      refill(this.#checkpoints, [followed.progress.checkpoints, followed.ratings], () => this.#checkpointRows(followed));
      const unrated = followed.progress.checkpoints.some(({ id }) => !followed.ratings?.checkpoints.some((each) => each.id === id));
      this.#unrated.textContent = !unrated ? '' : 'Run “./run eval” on its folder, and their ratings appear here.';
    }
    const switched = this.#replayed !== this.#followed.value;
    this.#replayed = this.#followed.value;
    await this.#replay.offer(followed?.progress.recent_game ?? null, followed?.source.name ?? '', switched);
  }

  /** @param {Drawn} run */
  #checkpointRows({ source, progress: { checkpoints }, ratings }) {
    return checkpoints.toReversed().map(({ id, steps, seconds }) => {
      const rating = ratings?.checkpoints.find((each) => each.id === id);
      return element('li', {}, element('span', {}, `Step ${steps.toLocaleString('en')}`),
        id === ratings?.best ? element('b', {}, ratings.level_with_best.length > 0 ? '★ top' : '★ best') : '',
        ratings?.level_with_best.includes(id) ? element('small', { title: 'The games cannot tell it from the highest' }, 'level') : '',
        rating ? element('small', { title: `${rating.games} games` }, ratingText(rating)) : '',
        element('small', {}, clockText(Math.round(seconds))),
        element('div', { class: 'buttons' }, button('Play', () => this.#play(source, id), { 'aria-label': `Play step ${steps}` }),
          button('Download', async () => download(`${source.name}-${steps}.html`, await siteOf(id)),
            { 'aria-label': `Download step ${steps}`, title: 'One file that plays in any browser' })));
    });
  }
}
