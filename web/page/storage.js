// Keeps the program's progress and settings in the browser's storage. They are read before each call and written
// after it, and the program merges, so two tabs lose nothing of each other's.

export const configFolder = '/config';

/**
 * @param {import('./program.js').Program} program
 * @returns {{ pull: () => void, push: () => void, works: boolean }}
 */
export function keepInStorage(program) {
  /** The text of each file that the storage was last known to hold. @type {Map<string, string | null>} */
  const known = new Map([['zksim/progress.json', null], ['zksim/window.json', null]]);

  /** @param {(key: string, path: string, text: string | null) => void} sync */
  function forEachFile(sync) {
    try {
      for (const [key, text] of known) sync(key, `${configFolder}/${key}`, text);
    } catch {
      storage.works = false; // blocked, or full
    }
  }

  const storage = {
    works: true,
    pull: () => forEachFile((key, path, text) => {
      const stored = localStorage.getItem(key);
      if (stored === null || stored === text) return;
      program.writeFile(path, stored);
      known.set(key, stored);
    }),
    push: () => forEachFile((key, path, text) => {
      const bytes = program.readFile(path);
      const written = bytes && new TextDecoder().decode(bytes);
      if (written === null || written === text) return;
      localStorage.setItem(key, written);
      known.set(key, written);
    }),
  };
  storage.pull();
  return storage;
}
