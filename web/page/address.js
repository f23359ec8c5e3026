// The address, the history and the title follow the open scenario.

/** The fragment as the program names it. */
export function currentFragment() {
  try {
    return decodeURIComponent(location.hash);
  } catch {
    return location.hash; // a stray "%"
  }
}

/** @param {import('./frames.js').Frames} frames */
export function followAddress(frames) {
  /** The fragment of the open scenario, or null if the user has just asked for another. @type {string | null} */
  let shown = null;
  let isUnsaved = false;
  window.addEventListener('hashchange', () => {
    shown = null;
    frames.send('navigate', currentFragment());
  });
  window.addEventListener('beforeunload', (event) => {
    if (isUnsaved) event.preventDefault();
  });
  frames.program.services.site = () => location.href.split(/[?#]/)[0];
  frames.listeners.push((frame) => {
    isUnsaved = frame.isUnsaved;
    if (document.title !== frame.title) document.title = frame.title;
    if (frame.fragment === shown || (shown === null && frame.isAsking)) return;
    // An address that was refused or given up does not stay in the history, where Back would meet it again.
    const write = shown === null ? history.replaceState : history.pushState;
    write.call(history, null, '', encodeURI(frame.fragment));
    shown = frame.fragment;
  });
}
