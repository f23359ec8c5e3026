// The mouse, and fingers made into one. Two fingers are left to the browser, which magnifies the page.
import { modifiers } from './keyboard.js';

const longPressMs = 500;
const tapPixels = 8; // how far a tap may slip

/** @param {import('./frames.js').Frames} frames */
function listenToMouse(frames) {
  const { canvas } = frames;
  let buttons = 0;

  /** @param {number} held bits, as in MouseEvent.buttons */
  function setButtons(held) {
    const changed = [1, 2].filter((bit) => (held ^ buttons) & bit);
    buttons = held;
    for (const bit of changed) frames.send('setButton', bit === 2, (held & bit) !== 0);
    if (changed.length > 0) frames.draw();
  }

  for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerup'])) {
    canvas.addEventListener(type, (event) => {
      if (event.pointerType !== 'mouse') return;
      if (type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
      frames.send('moveMouse', event.offsetX, event.offsetY);
      // On a Mac, Control and the one button are the right button.
      const held = event.ctrlKey && event.buttons === 1 ? 2 : event.buttons;
      setButtons(type === 'pointermove' && buttons === 0 ? 0 : held);
    });
  }
  canvas.addEventListener('pointerleave', () => frames.send('loseMouse'));
  window.addEventListener('blur', () => setButtons(0)); // a picker takes the release
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    const unit = [1, 30, canvas.clientHeight][event.deltaMode]; // pixels, lines or pages
    frames.send('scroll', event.deltaX * unit, event.deltaY * unit, modifiers(event));
  }, { passive: false });
}

/** A tap clicks, a long press opens a menu, a swipe up or down scrolls, and one sideways drags.
 * @param {import('./frames.js').Frames} frames */
function listenToTouch(frames) {
  /** @type {{ kind: 'tap' | 'scroll' | 'drag', x: number, y: number, timer: number } | null} */
  let touch = null;

  /** @param {boolean} isRight */
  function click(isRight) {
    for (const isDown of [true, false]) frames.send('setButton', isRight, isDown);
  }

  function end() {
    clearTimeout(touch?.timer);
    if (touch?.kind === 'drag') frames.send('setButton', false, false);
    touch = null;
    frames.send('loseMouse');
    frames.draw();
  }

  /** @param {PointerEvent} event */
  function begin({ isPrimary, offsetX: x, offsetY: y }) {
    if (!isPrimary) return end();
    frames.send('moveMouse', x, y);
    const longPress = () => {
      click(true);
      end();
    };
    touch = { kind: 'tap', x, y, timer: window.setTimeout(longPress, longPressMs) };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!touch) return;
    const [across, down] = [event.offsetX - touch.x, event.offsetY - touch.y];
    if (touch.kind === 'tap') {
      if (Math.hypot(across, down) < tapPixels) return;
      clearTimeout(touch.timer);
      const isOnDivider = frames.canvas.style.cursor === 'ns-resize';
      touch.kind = isOnDivider || Math.abs(across) > Math.abs(down) ? 'drag' : 'scroll';
      if (touch.kind === 'drag') frames.send('setButton', false, true);
    }
    if (touch.kind === 'drag') frames.send('moveMouse', event.offsetX, event.offsetY);
    else frames.send('scroll', 0, -down, modifiers(event));
    touch.y = event.offsetY;
  }

  function lift() {
    if (touch?.kind === 'tap') click(false);
    end();
  }

  const handlers = { pointerdown: begin, pointermove: move, pointerup: lift, pointercancel: end };
  for (const [type, handle] of Object.entries(handlers)) {
    frames.canvas.addEventListener(type, (event) => {
      if (event instanceof PointerEvent && event.pointerType !== 'mouse') handle(event);
    });
  }
}

/** @param {import('./frames.js').Frames} frames */
export function listenToPointers(frames) {
  listenToMouse(frames);
  listenToTouch(frames);
  frames.canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  // The click would take the focus from the field that it has just opened.
  frames.canvas.addEventListener('mousedown', (event) => {
    event.preventDefault();
    if (!(document.activeElement instanceof HTMLTextAreaElement)) frames.canvas.focus();
  });
  frames.listeners.push(({ cursor }) => {
    frames.canvas.style.cursor = cursor;
  });
}
