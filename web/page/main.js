// Makes the three views, and shows the one that the address names.
import { AnalyseView } from './analyse/view.js';
import { catalog } from './api.js';
import { element, field, menu } from './dom.js';
import { rescueFocus, revealProblems } from './focus.js';
import { causeOf } from './format.js';
import { recall, remember } from './memory.js';
import { mirror } from './mirror.js';
import { takeDroppedModels } from './model_drop.js';
import { noticeBar, notify, retryBar } from './notice.js';
import { offerLevels } from './play/levels.js';
import { PlayView, termsAgainst } from './play/view.js';
import { TrainingView } from './training/view.js';
import { offerGames } from './variant_fields.js';

function preferences() {
  const theme = menu([['auto', 'Auto'], ['light', 'Light'], ['dark', 'Dark']], recall('theme', true));
  const numbers = element('input', { type: 'checkbox', checked: recall('numbers', true) ?? true });
  const apply = () => Object.assign(document.documentElement.dataset, { theme: theme.value, numbers: numbers.checked });
  theme.setAttribute('aria-label', 'Theme');
  const node = element('div', { class: 'settings' }, field('Numbers', numbers), theme);
  node.addEventListener('change', () => {
    remember('theme', theme.value, true);
    remember('numbers', numbers.checked, true);
    apply();
  });
  apply();
  return node;
}

/** @param {string} view */
function go(view) {
  location.hash = view;
}

addEventListener('unhandledrejection', ({ reason }) => notify(causeOf(reason)));
document.querySelector('header')?.append(preferences());
document.body.append(noticeBar, retryBar);

const offered = await catalog();
offerGames(offered.games);
offerLevels(offered);
revealProblems();
if (offered.keeps_shelves) await mirror.start();
/** @type {PlayView} */
const play = new PlayView(offered, (record, below) =>
  analyse.load(record, below, record.actions.length).then(() => go('analyse')));
const analyse = new AnalyseView(offered, (state) => play.askToPlayOn(state, () => go('play')));
const training = new TrainingView(
  (run, player) => play.start(termsAgainst(run, player, 'full')).then(() => go('play')),
  (record, turns) => analyse.load(record, 0, turns).then(() => go('analyse')));
const views = offered.standalone ? { play, analyse } : { play, analyse, training };
if (offered.standalone) {
  document.querySelector('nav [href="#training"]')?.remove();
  takeDroppedModels((model) => {
    offered.models.push(model);
    return play.start(termsAgainst(model, model.id, 'full')).then(() => go('play'));
  });
}

function route() {
  const wanted = Object.hasOwn(views, location.hash.slice(1)) ? location.hash.slice(1) : 'play';
  for (const [name, view] of Object.entries(views)) {
    view.node.hidden = name !== wanted;
    document.querySelector(`nav [href="#${name}"]`)?.setAttribute('aria-current', name === wanted ? 'page' : 'false');
    if (view instanceof PlayView) continue; // a game goes on behind the other views
    if (name === wanted) view.enter();
    else view.leave();
  }
}

document.querySelector('main')?.append(...Object.values(views).map(({ node }) => node));
addEventListener('hashchange', () => {
  route();
  rescueFocus();
});
route();
await play.restore();
