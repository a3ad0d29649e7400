// The WebSocket to Python. It connects again whenever it is closed, refused, or silent for too long.
// thetalab/host/channel.py is the other end.

const RETRY_MS = 500;
const FULL_RETRY_MS = 4000;
const SILENCE_MS = 4000; // The server's heartbeat comes every second and a half.
const LONGEST_SILENCE_MS = 12_000;

export class Connection {
  #socket;
  #timer;
  #patience = SILENCE_MS;

  // `page` has address(), hello(), receive(frame), refused(words) and lost().
  constructor(page) {
    this.page = page;
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  open() {
    this.close();
    const socket = (this.#socket = new WebSocket(this.page.address()));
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
    this.#timer = setTimeout(() => this.open(), delay);
  }
}
