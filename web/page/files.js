// Files that the user picks or drops are copied to where the program can read them. What it saves is downloaded.

const mostFiles = 2000;
const mostBytes = 128 << 20;
const scenarioName = /\.jsonc?$/i;
const wantedInFolder = /\.(jsonc?|lua)$/i;

/** @typedef {{ path: string, file: File }} Picked */

/** @param {FileSystemEntry} entry @returns {AsyncGenerator<Picked>} */
async function* filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (path.includes('/') && !wantedInFolder.test(path)) return;
    const source = /** @type {FileSystemFileEntry} */ (entry);
    yield { path, file: await new Promise((resolve, reject) => source.file(resolve, reject)) };
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch.filter(({ name }) => !name.startsWith('.'))) yield* filesIn(child);
  }
}

/** @param {FileSystemEntry[]} entries */
async function* filesInAll(entries) {
  for (const entry of entries) yield* filesIn(entry);
}

/** @param {Blob | null} blob @param {string} name */
function download(blob, name) {
  if (!blob) return;
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {import('./frames.js').Frames} frames */
function serveDownloads(frames) {
  const { program } = frames;
  /** @type {string[]} */
  const planned = [];
  Object.assign(program.services, {
    /** Gives the path to write to. An empty file there means that the writing failed. @param {string} name */
    planDownload(name) {
      planned.push(name);
      program.writeFile(`downloads/${name}`, '');
      return `downloads/${name}`;
    },
    downloadCanvas: (/** @type {string} */ name) => frames.canvas.toBlob((blob) => download(blob, name)),
  });
  frames.listeners.push(() => {
    for (const name of planned.splice(0)) {
      const bytes = program.readFile(`downloads/${name}`);
      if (bytes?.length) download(new Blob([bytes], { type: 'application/octet-stream' }), name);
    }
  });
}

/** @param {import('./frames.js').Frames} frames */
export function serveFiles(frames) {
  let lastOpened = '';

  /** @type {Set<string>} */
  const copied = new Set();

  /** Loose scripts and a folder's earlier contents would pass for part of what comes now. @param {string[]} paths */
  function removeStale(paths) {
    const folders = new Set(paths.map((path) => path.split('/')[0]));
    for (const path of copied) {
      if (path.includes('/') ? !folders.has(path.split('/')[0]) : scenarioName.test(path)) continue;
      frames.program.removeFile(path);
      copied.delete(path);
    }
  }

  /** A script that comes alone is for what was opened before it. @param {AsyncIterable<Picked> | Picked[]} picked */
  async function copyAndOpen(picked) {
    /** @type {Map<string, ArrayBuffer>} */
    const files = new Map();
    let bytes = 0;
    for await (const { path, file } of picked) {
      bytes += file.size;
      if (files.size === mostFiles || bytes > mostBytes) return frames.send('tell', 'tooManyFiles', true);
      files.set(path, await file.arrayBuffer());
    }
    const paths = [...files.keys()].sort();
    const scenarios = paths.filter((path) => scenarioName.test(path));
    const first = scenarios.find((path) => !path.includes('/')) ?? scenarios[0]?.split('/')[0];
    const name = first ?? (paths.some((path) => path.endsWith('.lua')) ? lastOpened : '');
    if (name === '') return frames.send('tell', 'noScenario', true);
    if (first) removeStale(paths);
    const folder = first || scenarioName.test(name) ? '' : `${name}/`;
    for (const [path, data] of files) {
      frames.program.writeFile(folder + path, new Uint8Array(data));
      copied.add(folder + path);
    }
    frames.send('open', (lastOpened = name));
  }

  /** @param {AsyncIterable<Picked> | Picked[]} picked */
  const open = (picked) => copyAndOpen(picked).catch(() => frames.send('tell', 'cannotRead', true));

  frames.program.services.pickFiles = (/** @type {boolean} */ isFolder) => {
    const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true, webkitdirectory: isFolder });
    picker.addEventListener('change', () => {
      const picked = [...(picker.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      open(picked.filter(({ path }) => !isFolder || (wantedInFolder.test(path) && !path.includes('/.'))));
    });
    // Safari forgets a picker that is not in the page.
    document.querySelector('input[type=file]')?.remove();
    document.body.append(Object.assign(picker, { hidden: true }));
    picker.click();
  };
  document.addEventListener('dragover', (event) => event.preventDefault());
  document.addEventListener('drop', (event) => {
    event.preventDefault();
    open(filesInAll([...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? [])));
  });
  serveDownloads(frames);
}
