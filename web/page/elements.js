/**
 * An element of index.html.
 * @template {HTMLElement} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function element(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Covers the window with one of the page's own messages. @param {'#too-old' | '#stopped'} message */
export function showStop(message, reason = '') {
  for (const shown of ['#status', message]) element(shown, HTMLElement).hidden = false;
  element('#progress', HTMLElement).hidden = true;
  element('#reason', HTMLElement).textContent = reason;
}

/** Shows a text to read or to copy by hand. @param {string} text */
export function showText(text) {
  const box = element('#text textarea', HTMLTextAreaElement);
  box.value = text;
  element('#text', HTMLDialogElement).showModal();
  return box;
}
