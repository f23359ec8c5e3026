// The C++ program. Calls go both ways as JSON: gui/web/calls.cpp lists what it answers.

/** @typedef {Record<string, (...given: any[]) => unknown>} Services what the program may ask for, by name */
/** @typedef {Awaited<ReturnType<typeof startProgram>>} Program */

/** @param {unknown} value */
function toJson(value) {
  // Half of a surrogate pair is not UTF-8.
  return JSON.stringify(value ?? null, (_key, part) =>
    typeof part === 'string' ? part.replace(/\p{Surrogate}/gu, '\uFFFD') : part);
}

/**
 * @param {typeof import('zksim-program').default} createRuntime
 * @param {WebAssembly.Module} code
 * @param {Record<string, string>} environment
 */
export async function startProgram(createRuntime, code, environment = {}) {
  /** @type {Services} */
  const services = {};
  /** @type {import('zksim-program').Runtime} */
  const runtime = await new Promise((resolve, reject) => {
    createRuntime({
      /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} use */
      instantiateWasm(imports, use) {
        WebAssembly.instantiate(code, imports).then(use, reject);
      },
      preRun: [(/** @type {import('zksim-program').Runtime} */ { ENV }) => Object.assign(ENV, environment)],
      /** @param {string} request */
      answer(request) {
        const call = JSON.parse(request);
        return toJson(services[call.name](...call.arguments));
      },
    }).then(resolve, reject);
  });
  // Files have names relative to this folder, so that messages show them as the user knows them.
  runtime.FS.mkdirTree('/files');
  runtime.FS.chdir('/files');

  return {
    services,
    GL: runtime.GL,

    /** @param {string} name @param {unknown[]} given @returns {any} */
    call(name, ...given) {
      const request = runtime.stringToNewUTF8(toJson({ name, arguments: given }));
      const answer = JSON.parse(runtime.UTF8ToString(runtime._zksim_call(request)));
      runtime._free(request);
      if ('error' in answer) throw new Error(answer.error);
      return answer.result;
    },

    /** @param {string} path @param {Uint8Array | string} data */
    writeFile(path, data) {
      runtime.FS.mkdirTree((path.startsWith('/') ? path : `/files/${path}`).replace(/[^/]*$/, ''));
      runtime.FS.writeFile(path, data);
    },

    /** @param {string} path */
    removeFile: (path) => runtime.FS.unlink(path),

    /** @param {string} path */
    readFile: (path) => (runtime.FS.analyzePath(path).exists ? runtime.FS.readFile(path) : null),
  };
}
