// The way to Python, which runs in worker.js. It also shows how far Python is from being ready.

import { EMBEDDED, ROOT } from "../engine/address.js";
import { Refusal } from "../engine/transfer.js";

const { site } = window;
const loading = document.querySelector(".loading");
const bar = loading.querySelector("progress");
const DOWNLOADS_SHARE = 0.85; // Of the bar. The rest is for starting Python.

export class Connection {
  isOpen = false;
  #token;
  #worker;
  #started;
  #calls = new Map(); // How to settle each call that the worker has not answered, by its number.
  #count = 0;
  #unsent = []; // Events wait here while Python draws, so that one frame answers them all and none is stale.
  #drawing = false;

  // Python starts once `wanted` is fulfilled.
  constructor(page, wanted) {
    this.page = page;
    loading.querySelector("span").textContent = bar.ariaLabel = site.words.loading;
    loading.hidden = false;
    this.#started = wanted.then(() => this.#start());
  }

  #start() {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = () => site.fail(site.words.failed);
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    return this.#call("start");
  }

  #hear({ number, result, frame, fetched, waiting, lost, failed }) {
    if (number) {
      this.#calls.get(number)(result);
      this.#calls.delete(number);
    } else if (frame) {
      this.#drawing = false;
      if (this.#unsent.length) this.#askForFrame();
      loading.hidden = true;
      this.page.receive(JSON.parse(frame));
    } else if (fetched) {
      bar.value = (DOWNLOADS_SHARE * fetched) / site.bytes;
    } else if (waiting) {
      if (loading.hidden) bar.removeAttribute("value");
      loading.hidden = false;
    } else if (lost) {
      this.page.lost();
    } else if (failed) {
      site.fail(site.words[failed]);
    }
  }

  #call(name, ...values) {
    const number = ++this.#count;
    this.#worker.postMessage({ number, name, values });
    return new Promise((answered) => this.#calls.set(number, answered));
  }

  async open(token) {
    this.#token = token;
    await this.#started;
    this.isOpen = true;
    this.page.hello();
  }

  close() {
    this.isOpen = false;
  }

  send({ address, earlier, events }) {
    const token = EMBEDDED ? null : this.#token; // A figure in a slide keeps nothing.
    if (address) this.#call("open", ROOT, site.language, address, token, earlier);
    this.#unsent.push(...events);
    if (address || !this.#drawing) this.#askForFrame();
  }

  #askForFrame() {
    this.#drawing = true;
    this.#call("hear", this.#unsent.splice(0));
  }

  async upload(number, file) {
    await this.#started;
    const refusal = await this.#call("upload", String(number), file);
    if (refusal) throw new Refusal(refusal);
  }

  async download(page, name) {
    await this.#started;
    const content = await this.#call("download", page, name);
    loading.hidden = true;
    if (!content) throw new Refusal("failed");
    return new Blob([content]);
  }
}
