// Keys, text and the clipboard. Text goes through a real field, which input methods and on-screen keyboards need.
import { element, showText } from './elements.js';

/** @type {Record<string, string>} */
const keyNames = { ' ': 'Space', Escape: 'Esc', ArrowLeft: 'Left', ArrowRight: 'Right', ArrowUp: 'Up', ArrowDown: 'Down' };
const plainKeys = /^(.|Space|Esc|Left|Right|Up|Down|Home|End|PageUp|PageDown|Enter|Backspace|Delete|F1)$/;
const controlKeys = /^[sozy=+0-]$/i;
const editingKeys = /^([acx]|Left|Right|Home|End|Backspace|Delete)$/i;

// An on-screen keyboard sends no key for Backspace, so the field keeps a character for it to delete.
const filler = ' ';

/** @param {KeyboardEvent | MouseEvent} event */
export function modifiers(event) {
  return { control: event.ctrlKey || event.metaKey, shift: event.shiftKey, alt: event.altKey };
}

/** The key's name if it is the program's. The others are the browser's: Back, Reload, Tab and so on.
 * @param {KeyboardEvent} event @param {boolean} isTyping */
function keyForProgram(event, isTyping) {
  const { control, shift, alt } = modifiers(event);
  const key = keyNames[event.key] ?? event.key;
  const isSafariComposing = event.keyCode === 229;
  if (event.isComposing || isSafariComposing || element('#text', HTMLDialogElement).open) return null;
  if (event.target instanceof HTMLButtonElement && (key === 'Enter' || key === 'Space')) return null;
  if (alt) return !isTyping && !control && event.code === 'KeyN' ? 'N' : null;
  if (control) return controlKeys.test(key) || (isTyping && editingKeys.test(key)) ? key : null;
  if (isTyping && event.key.length === 1) return null;
  return plainKeys.test(key) || (isTyping && key === 'Tab' && !shift) ? key : null;
}

/** @param {import('./frames.js').Frames} frames @param {HTMLTextAreaElement} field */
function listenToText(frames, field) {
  function flush() {
    const unmodified = { control: false, shift: false, alt: false };
    const text = field.value.replace(filler, '');
    if (field.value === '') frames.send('strikeKey', 'Backspace', unmodified);
    if (text !== '') frames.send('type', text.replace('\n', ''));
    if (text.includes('\n')) frames.send('strikeKey', 'Enter', unmodified);
    field.value = filler;
    field.classList.remove('composing');
  }

  field.value = filler;
  field.addEventListener('compositionstart', () => field.classList.add('composing'));
  field.addEventListener('compositionend', flush);
  field.addEventListener('input', (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) flush();
  });
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    frames.send('paste', event.clipboardData?.getData('text/plain') ?? '');
  });
}

/** @param {import('./frames.js').Frames} frames */
export function listenToKeyboard(frames) {
  const field = element('#typing', HTMLTextAreaElement);
  listenToText(frames, field);
  document.addEventListener('keydown', (event) => {
    const key = keyForProgram(event, event.target === field);
    if (key === null) return;
    event.preventDefault();
    // Some layouts need Shift for a digit.
    frames.send('strikeKey', key, { ...modifiers(event), shift: event.shiftKey && !/^\d$/.test(key) });
    frames.draw();
  });
  frames.listeners.push(({ typingAt }) => {
    if (typingAt) Object.assign(field.style, { left: `${typingAt.x}px`, top: `${typingAt.y}px` });
    if (typingAt && !document.activeElement?.closest('#mirror')) field.focus({ preventScroll: true });
    if (!typingAt) field.blur();
  });

  /** A page that is not served over HTTPS has no clipboard. @param {string} text */
  const copy = async (text) => navigator.clipboard.writeText(text);
  Object.assign(frames.program.services, {
    copy: (/** @type {string} */ text) => void copy(text).catch(() => showText(text).select()),
    copyLink(/** @type {string} */ link) {
      const message = location.protocol === 'file:' ? 'share.copiedOnDisk' : 'share.copied';
      copy(link).then(() => frames.send('tell', message, false), () => showText(link).select());
    },
  });
}
