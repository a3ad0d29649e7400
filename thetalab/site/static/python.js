// Starts Python in the worker, with the modules that the first page needs.

import { addressOf, unpacked, unzip } from "./packs.js";

const HOME = "/app";
const RETRY_MS = 1000;
const GONE = [403, 404]; // Some hosts say the first of a file that they lack.

// Python waits inside an import for this, so it cannot be a promise. Without a network it goes on trying.
function fetchNow(name) {
  postMessage({ waiting: true });
  for (;;) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    request.open("GET", addressOf(name), false);
    try {
      request.send();
    } catch {
      // The network is down, and the status says so.
    }
    if (request.status === 200) return request.response;
    if (GONE.includes(request.status)) {
      postMessage({ failed: "failed" });
      throw new Error(`${name}: ${request.status}`);
    }
    postMessage({ lost: true });
    const until = performance.now() + RETRY_MS;
    while (performance.now() < until); // A worker has no other way to wait without promises.
  }
}

// Python's own zipfile would take ten times as long.
function install(files, archive) {
  for (const [name, content] of unzip(archive)) {
    const path = `${HOME}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, content, { canOwn: true });
  }
}

async function imported(response) {
  return import(URL.createObjectURL(await (await response).blob()));
}

// Gives the class `Document` of document.py.
export async function startPython() {
  let fetched = 0;
  const get = (name, type) => unpacked(name, type, (count) => postMessage({ fetched: (fetched += count) }));
  const ours = new Map([
    [addressOf("pyodide.asm.wasm"), get("pyodide.asm.wasm", "application/wasm")],
    [addressOf("python_stdlib.zip"), get("python_stdlib.zip")],
  ]);
  const modules = get("first.zip").then((response) => response.arrayBuffer());
  const [{ loadPyodide }, { default: createPyodideModule }, lockFileContents] = await Promise.all([
    imported(get("pyodide.mjs", "text/javascript")),
    imported(get("pyodide.asm.mjs", "text/javascript")),
    get("pyodide-lock.json").then((response) => response.json()),
    ...ours.values(),
  ]);
  self.fetch = (address) => ours.get(String(address)); // Pyodide asks for these two by itself, and for nothing else.
  const pyodide = await loadPyodide({
    indexURL: addressOf(""),
    packageBaseUrl: addressOf(""),
    lockFileContents,
    createPyodideModule,
    fsInit: async (files) => install(files, await modules),
    env: { PYTHONPATH: HOME, PYTHONOPTIMIZE: "2" },
  });
  pyodide.pyimport("gc").disable(); // Until start.py has imported the rest.
  return pyodide.pyimport("thetalab.site.start").start(fetchNow, (bytes) => install(pyodide.FS, bytes.toJs().buffer));
}
