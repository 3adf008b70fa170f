// Building the page. Text only ever becomes text nodes: nothing here parses markup.
import { rescueFocus } from './focus.js';

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : `${value}`);
  }
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @type {Element | undefined} */
let lastPressed;

/**
 * The second click of a double click is dropped if the first is still at work, or has put another
 * button under the pointer.
 * @param {string} label
 * @param {() => unknown} act
 * @param {Attributes} attributes
 */
export function button(label, act, attributes = {}) {
  const node = element('button', { type: 'button', ...attributes }, label);
  let working = 0;
  node.addEventListener('click', async ({ detail }) => {
    if (detail > 1 && (working > 0 || lastPressed !== node)) return;
    lastPressed = node;
    ++working;
    try {
      await act();
    } finally {
      --working;
      rescueFocus();
    }
  });
  return node;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute('aria-label', label);
  return control.getAttribute('type') === 'checkbox'
    ? element('label', { class: 'check' }, control, label)
    : element('label', { class: 'field' }, element('span', {}, label), control);
}

/**
 * Fills a menu with [value, label] pairs, keeping `wanted` if it is among them.
 * @param {string[][]} options
 * @param {string} [wanted]
 */
export function menu(options, wanted, node = element('select')) {
  node.replaceChildren(...options.map(([value, label]) => element('option', { value }, label ?? value)));
  if (wanted !== undefined && options.some(([value]) => value === wanted)) node.value = wanted;
  return node;
}

/** @type {WeakMap<Element, string>} */
const shownFacts = new WeakMap();

/**
 * Replaces a node's children only when what they show has changed, and keeps the focus.
 * @param {HTMLElement} node
 * @param {unknown} facts
 * @param {() => Child[]} make
 */
export function refill(node, facts, make) {
  if (shownFacts.get(node) === JSON.stringify(facts)) return;
  shownFacts.set(node, JSON.stringify(facts));
  const focused = node.contains(document.activeElement) && document.activeElement?.getAttribute('aria-label');
  node.replaceChildren(...make());
  for (const control of node.querySelectorAll('button, input')) {
    if (control instanceof HTMLElement && focused && control.getAttribute('aria-label') === focused) control.focus();
  }
}

/**
 * Changes a menu only if its options are others, so that one that is open stays open.
 * @param {HTMLSelectElement} node
 * @param {string[][]} options
 */
export function refillMenu(node, options) {
  if (shownFacts.get(node) !== JSON.stringify(options)) menu(options, node.value, node);
  shownFacts.set(node, JSON.stringify(options));
}

/**
 * Sets CSS variables.
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Record<string, number | string>} variables
 */
export function styled(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, `${value}`);
  return node;
}

/**
 * Opens a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const close = button('×', () => dialog.close(), { class: 'close', 'aria-label': 'Close' });
  const dialog = element('dialog', { 'aria-label': title }, element('h2', {}, title), ...children, close);
  dialog.addEventListener('close', () => {
    dialog.remove();
    rescueFocus();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function animates() {
  return !matchMedia('(prefers-reduced-motion: reduce)').matches;
}
