// The WebSocket to Python. It connects again whenever it is closed, refused, or silent for too long.
// Files travel beside it, by plain HTTP. channel.py and transfer.py are the other ends.

import { BASE, ROOT } from "../engine/address.js";
import { Refusal } from "../engine/transfer.js";

const LANGUAGE = document.querySelector("meta[name=language]").content; // It stays, whatever another tab chooses.
const RETRY_MS = 500;
const FULL_RETRY_MS = 4000;
const SILENCE_MS = 4000; // The server's heartbeat comes every second and a half.
const LONGEST_SILENCE_MS = 12_000;

async function request(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Refusal(response.status < 500 ? await response.text() : "failed");
  return response;
}

export class Connection {
  #token;
  #socket;
  #timer;
  #patience = SILENCE_MS;

  constructor(page) {
    this.page = page;
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  send(message) {
    this.#socket.send(JSON.stringify("address" in message ? { ...message, beat: true } : message));
  }

  upload(number, body) {
    return request(`${this.#transfer(number)}&name=${encodeURIComponent(body.name)}`, { method: "PUT", body });
  }

  async download(page, name) {
    return (await request(this.#transfer(`${page}/${name}`))).blob();
  }

  #transfer(name) {
    return `${BASE}/transfer/${this.#token}/${name}?lang=${LANGUAGE}`;
  }

  open(token) {
    this.close();
    this.#token = token;
    const socket = (this.#socket = new WebSocket(`${ROOT.replace("http", "ws")}/channel/${token}?lang=${LANGUAGE}`));
    let retry = RETRY_MS;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.page.hello();
    socket.onclose = () => this.#retryAfter(retry);
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") {
        retry = FULL_RETRY_MS * (1 + Math.random()); // So that those who wait do not all knock at once.
        return this.page.refused(data);
      }
      this.#patience = SILENCE_MS;
      this.#listenForSilence();
      if (data.byteLength) this.page.receive(JSON.parse(new TextDecoder().decode(data)));
    };
    this.#listenForSilence();
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  // A locked phone or a change of network can end a connection without closing it.
  #listenForSilence() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#patience = Math.min(1.5 * this.#patience, LONGEST_SILENCE_MS); // The line may only be very slow.
      this.#retryAfter(RETRY_MS);
    }, this.#patience);
  }

  #retryAfter(delay) {
    this.close();
    this.page.lost();
    this.#timer = setTimeout(() => this.open(this.#token), delay);
  }
}
