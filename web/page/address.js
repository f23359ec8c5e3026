// The address, the history and the title follow the open scenario.

/** The fragment as the program names it. */
export function currentFragment() {
  try {
    return decodeURIComponent(location.hash);
  } catch {
    return location.hash; // a stray "%"
  }
}

/** What a shared link begins with. A path on the user's disk is of no use to others, and not their business. */
function site() {
  if (location.protocol === 'file:') return location.pathname.split('/').at(-1);
  return location.origin + location.pathname + (location.search === '?inspect' ? '' : location.search);
}

/** @param {import('./frames.js').Frames} frames */
export function followAddress(frames) {
  /** The fragment of the open scenario, or null if the user has just asked for another. @type {string | null} */
  let shown = null;
  let isUnsaved = false;
  let hasAsked = false;
  window.addEventListener('hashchange', () => {
    shown = null;
    frames.send('navigate', currentFragment());
  });
  window.addEventListener('beforeunload', (event) => {
    if (isUnsaved) event.preventDefault();
  });
  frames.program.services.site = site;
  frames.listeners.push((frame) => {
    isUnsaved = frame.isUnsaved;
    if (document.title !== frame.title) document.title = frame.title;
    if (frame.fragment === shown) return;
    if (shown === null && frame.isAsking) {
      hasAsked = true;
      return;
    }
    // An address that was refused does not stay in the history, where Back would meet it again.
    const isCancelled = hasAsked && frame.fragment !== currentFragment();
    const write = shown === null && !isCancelled ? history.replaceState : history.pushState;
    write.call(history, null, '', encodeURI(frame.fragment));
    shown = frame.fragment;
    hasAsked = false;
  });
}
