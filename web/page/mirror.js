// Repeats the caption, the lesson and any dialog as HTML, for a screen reader.
import { element } from './elements.js';

/** @param {import('./frames.js').Frames} frames */
export function showMirror(frames) {
  const mirror = element('#mirror', HTMLElement);
  const closeButton = element('#text button', HTMLElement);

  /** @param {{ text: string, id: string }} item */
  function toElement({ text, id }) {
    const made = Object.assign(document.createElement(id ? 'button' : 'p'), { textContent: text });
    made.addEventListener('click', () => {
      if (!id) return;
      frames.send('press', id);
      frames.draw();
    });
    return made;
  }

  frames.listeners.push((frame) => {
    if (document.documentElement.lang !== frame.language || !closeButton.textContent) {
      document.documentElement.lang = frame.language;
      closeButton.textContent = frame.closeLabel;
    }
    const hadFocus = mirror.contains(document.activeElement);
    const isCovered = frame.mirror.some(({ part }) => part === 'dialog');
    for (const name of ['caption', 'lesson', 'dialog', 'notice']) {
      const region = element(`#mirror-${name}`, HTMLElement);
      const items = frame.mirror.filter(({ part }) => part === name && !(isCovered && part === 'lesson'));
      // What has not changed stays in place, so that it keeps the focus and is not read out again.
      items.forEach((item, place) => {
        const old = region.children[place];
        if (!old) region.append(toElement(item));
        else if (old.textContent !== item.text || (old.tagName === 'BUTTON') !== (item.id !== '')) old.replaceWith(toElement(item));
      });
      for (const extra of [...region.children].slice(items.length)) extra.remove();
    }
    if (hadFocus && !mirror.contains(document.activeElement)) mirror.focus();
  });
}
