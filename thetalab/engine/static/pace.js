// When the next request may leave. On a quick connection one is on its way at a time. On a slow one several are,
// evenly spaced, and further apart once the answers come late: that means that frames are queueing somewhere.

const GAP_MS = 33;
const BUSY_GAP_MS = 200;
const MOST_ON_THEIR_WAY = 10;

export class Pace {
  sent = 0; // The serial of the last event that has left.
  #waiting = []; // [serial, time] of each request that has no answer yet.
  #quickest = Infinity; // Of the round trips, in milliseconds.
  #latest = Infinity;

  ask(serial) {
    this.sent = serial;
    this.#waiting.push([serial, performance.now()]);
  }

  answer(handled) {
    const answered = this.#waiting.findLast(([serial]) => serial <= handled);
    if (!answered) return;
    this.#waiting = this.#waiting.filter(([serial]) => serial > handled);
    this.#latest = performance.now() - answered[1];
    this.#quickest = Math.min(this.#quickest, this.#latest);
  }

  // In milliseconds. Infinity means until the next answer.
  wait() {
    if (!this.#waiting.length) return 0;
    const room = Math.min(Math.ceil(this.#quickest / GAP_MS), MOST_ON_THEIR_WAY);
    if (this.#latest === Infinity || this.#waiting.length >= MOST_ON_THEIR_WAY) return Infinity;
    // A busy server draws the newest that it has when our turn comes, so it is kept up to date while we wait.
    if (this.#waiting.length >= room) return Math.max(this.#waiting.at(-1)[1] + BUSY_GAP_MS - performance.now(), 0);
    const gap = GAP_MS + (this.#latest - this.#quickest) / 4;
    return Math.max(this.#waiting.at(-1)[1] + gap - performance.now(), 0);
  }
}
