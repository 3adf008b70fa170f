import { button, element } from './dom.js';

export const noticeBar = element('div', { class: 'notice', role: 'alert' });

/**
 * Shows a problem until it is dismissed.
 * @param {string} text
 */
export function notify(text) {
  noticeBar.replaceChildren(element('span', {}, text), button('Dismiss', () => noticeBar.replaceChildren()));
}
