import { button, element } from './dom.js';
import { capitalised } from './format.js';

export const noticeBar = element('div', { class: 'notice', role: 'alert' });
export const retryBar = element('div', { class: 'notice retry', role: 'status' });

/** @type {Map<object, string>} */
const retrying = new Map();

/**
 * Shows a problem until it is dismissed.
 * @param {string} text
 */
export function notify(text) {
  noticeBar.replaceChildren(element('span', {}, text), button('Dismiss', () => noticeBar.replaceChildren()));
}

/**
 * Says why, for as long as any request is being tried again.
 * @param {object} request
 * @param {string | undefined} cause Undefined once it is over.
 */
export function tellOfRetry(request, cause) {
  if (cause === undefined) retrying.delete(request);
  else retrying.set(request, cause);
  const [first] = retrying.values();
  retryBar.textContent = first ? `${capitalised(first)}. Trying again…` : '';
}
