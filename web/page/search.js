// A search runs in a worker, which has its own copy of the program. Ending the worker cancels it.
import createRuntime from 'zksim-program';
import { startProgram } from './program.js';

/**
 * @param {import('./program.js').Program} program
 * @param {WebAssembly.Module} code
 * @param {string} script this same script, which a page on disk could not load again by its name
 */
export function serveSearches(program, code, script) {
  const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  /** @type {Worker | undefined} */
  let worker;
  let latest = 0;
  let news = {};
  Object.assign(program.services, {
    /** @param {unknown} request */
    startSearch(request) {
      const mine = (news = {});
      worker?.terminate();
      worker = new Worker(url);
      worker.addEventListener('message', ({ data }) => Object.assign(mine, data));
      worker.addEventListener('error', ({ message }) => Object.assign(mine, { error: message || 'the search could not start' }));
      worker.postMessage({ code, request });
      return ++latest;
    },
    /** @param {number} id */
    stopSearch(id) {
      if (id === latest) worker?.terminate();
    },
    searchNews: () => news,
  });
}

export function beWorker() {
  addEventListener('message', async ({ data: { code, request } }) => {
    try {
      const program = await startProgram(createRuntime, code);
      program.services.tellProgress = (progress) => postMessage({ progress });
      postMessage({ report: program.call('search', request) });
    } catch (error) {
      postMessage({ error: String(error) });
    }
    close(); // frees the search's memory
  });
}
