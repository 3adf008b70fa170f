// Keeps what needs attention in view, and the focus somewhere.

/** The screens on which the panels scroll under the board. panels.css has the same. */
const narrow = matchMedia('(max-width: 52rem) and (orientation: portrait), (max-width: 44rem)');

/** @param {Element | null | undefined} pinned */
function notePinned(pinned) {
  pinned?.parentElement?.style.setProperty('--pinned', `${pinned.clientHeight}px`);
}

/**
 * On a narrow screen, these parts of a panel stay in view with the board.
 * @param {HTMLElement} pinned
 * @param {HTMLElement[]} parts
 */
export function pinWithBoard(pinned, ...parts) {
  const homes = parts.map((part) => part.parentNode?.insertBefore(new Comment(), part));
  const place = () => parts.forEach((part, index) => (narrow.matches ? pinned.append(part) : homes[index]?.after(part)));
  narrow.addEventListener('change', place);
  place();
  new ResizeObserver(() => notePinned(pinned)).observe(pinned);
}

/**
 * Scrolls it out from under the board, or up from below the screen.
 * @param {Element} node
 */
export function reveal(node) {
  notePinned(node.closest('section')?.querySelector('.pinned'));
  node.scrollIntoView({ block: narrow.matches && node.clientHeight > innerHeight / 5 ? 'start' : 'nearest' });
}

/** From now on, a problem is scrolled to as soon as it is told. */
export function revealProblems() {
  new MutationObserver((changes) => changes.forEach(({ target }) => {
    if (target instanceof Element && target.matches('.problem[role="alert"]:not(:empty)')) reveal(target);
  })).observe(document.body, { childList: true, subtree: true });
}

/** If what had the focus is gone, hidden or disabled, the open dialog or the view takes it. */
export function rescueFocus() {
  const focused = document.activeElement;
  if (focused && focused !== document.body && focused.getClientRects().length > 0 && !focused.matches(':disabled')) return;
  const holder = document.querySelector('dialog[open]') ?? document.querySelector('main > section:not([hidden])');
  if (!(holder instanceof HTMLElement)) return;
  holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}
