// The worker in which Python runs. connection.js calls the functions of `calls`, one after another.

import { startPython } from "./python.js";
import { keep, recall } from "./store.js";

const KEEP_AFTER_MS = 200; // Of rest.

let Document, document, token, timer;
let digitsKey; // Where the store has this tab's digits.
let queue = Promise.resolve();

function fromPython(bytes) {
  const copy = bytes?.toJs();
  bytes?.destroy();
  return copy;
}

async function keepWork() {
  if (!token) return;
  try {
    const digits = fromPython(document.new_digits());
    if (digits) digitsKey = digits.length ? `${token} ${Date.now()}` : undefined;
    await keep(token, fromPython(document.work()), digitsKey, digits);
  } catch (error) {
    console.error(error); // The page goes on, and a reload starts from its address.
  }
}

async function answer(heard) {
  clearTimeout(timer);
  const frame = document.turn(JSON.stringify(heard));
  if (heard.some(([, name]) => name.startsWith("upload"))) await keepWork(); // What is shown must outlast a reload.
  else timer = setTimeout(keepWork, KEEP_AFTER_MS);
  postMessage({ frame });
}

const calls = {
  async start() {
    Document = await startPython();
  },
  async open(root, language, address, ownToken, earlierTokens) {
    const kept = await recall(earlierTokens);
    [token, digitsKey] = [ownToken, kept.digitsKey];
    document?.destroy(); // Back can wake a document, which then opens again.
    document = Document(root, language, address, kept.work, kept.digits);
  },
  hear: answer,
  async upload(number, file) {
    try {
      return document.upload(number, file.name, await file.arrayBuffer());
    } catch (error) {
      console.error(error);
      return "failed";
    }
  },
  download(page, name) {
    try {
      return fromPython(document.download(page, name));
    } catch (error) {
      console.error(error);
    }
  },
};

onmessage = ({ data: { number, name, values } }) => {
  queue = queue.then(async () => postMessage({ number, result: await calls[name](...values) })).catch(fail);
};

function fail(error) {
  console.error(error);
  postMessage({ failed: error instanceof WebAssembly.CompileError ? "tooOld" : "failed" });
}
