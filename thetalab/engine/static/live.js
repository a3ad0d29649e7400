// The live page. It sends events to Python and puts the parts of each frame on the screen.
// thetalab/engine/frames.py is the other end.

import { BASE, EMBEDDED, ROOT, here, showAddress, pushAddress } from "./address.js";
import { ignoreDoubleClicks, isHolding, watchGestures } from "./gesture.js";
import { keepLegible } from "./legible.js";
import { listen } from "./input.js";
import { morph, showValues } from "./morph.js";
import { Pace } from "./pace.js";
import { tidyPad } from "./pad.js";
import { drawPlots } from "./plots.js";

const CUT = '">';
const MOVES = ["address", "page"];

export const root = Object.assign(document.createElement("div"), { className: "lab" });
const parts = new Map();
let frame = { address: here(), handled: 0 };
let events = []; // [serial, name, text, page, draft, held], until Python acknowledges them.
let serial = 0;
let previewed = 0; // The serial of the last event before the preview on show.
let pace = new Pace();
let connection, earlierTokens, shown, flushing;

const announce = (type, detail) => root.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
const isWaiting = (wanted) => events.some(([, name]) => name === wanted);
const moving = () => events.some(([number, name]) => number > previewed && MOVES.includes(name));

// With `replace`, an event that is still waiting gives way to the newer one of its name.
function send(name, text = "", { replace = false, draft = 0, page = "" } = {}) {
  if (moving() && !page && !MOVES.includes(name)) return; // It comes from a page that is about to go.
  const last = events.at(-1);
  if (replace && last?.[1] === name && last[4] === draft) events.pop();
  events.push([++serial, name, String(text), page || (frame.page ?? ""), draft, isHolding()]);
  root.dataset.idle = false;
  announce("sent", { serial, name });
  flush();
}

function flush() {
  clearTimeout(flushing);
  const unsent = events.filter(([number]) => number > pace.sent);
  if (!unsent.length || !connection.isOpen) return;
  const wait = pace.wait();
  if (!wait) ask({ events: unsent });
  else if (wait < Infinity) flushing = setTimeout(flush, wait);
}

function ask(request) {
  pace.ask(request.events.at(-1)?.[0] ?? 0);
  connection.send(request);
}

// Each document has a token of its own, and inherits from the last one that this tab had and the server still knows.
function connect() {
  const token = [...crypto.getRandomValues(new Uint32Array(5))].map((n) => n.toString(36).padStart(7, "0")).join("");
  try {
    const storage = EMBEDDED ? {} : sessionStorage; // The figures of one page share it, and must not inherit.
    earlierTokens = storage.tokens?.split(" ") ?? [];
    storage.tokens = [token, ...earlierTokens].slice(0, 8).join(" ");
  } catch {
    earlierTokens = []; // The browser blocks site data.
  }
  connection.open(token);
}

// What the host's connection calls.
const listener = {
  // A server that has forgotten the tab starts from the address of the last frame, and the events since.
  hello() {
    pace = new Pace();
    ask({ address: frame.address, earlier: earlierTokens, events });
  },
  receive,
  refused: showRefusal,
  lost: () => root.classList.add("offline"),
};

function showRefusal(words) {
  root.replaceChildren(Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent: words }));
  frame = { ...frame, page: undefined };
}

// A part comes whole, or as a patch to the one before. thetalab/engine/patches.py makes those.
function patched(old, steps) {
  if (typeof steps === "string") return steps;
  const pieces = old.split(CUT);
  return steps.flatMap((step) => (typeof step === "string" ? step : pieces.slice(...step))).join(CUT);
}

const withBase = (html) => (BASE ? html.replaceAll(' href="/', ` href="${BASE}/`) : html);

function paint(target, html) {
  if (target.shownHtml !== html) morph(target, withBase((target.shownHtml = html)));
  for (const part of target.querySelectorAll("[data-part]")) {
    if (part.parentElement?.closest("[data-part], .lab") === target) paint(part, parts.get(part.dataset.part));
  }
}

// The browser asks for each frame of an animation once it has shown the one before last. So Python works while the
// browser paints, and a page that is closed or hidden costs nothing.
async function askForMore(after) {
  await shown;
  if (after.pace) await new Promise((later) => setTimeout(later, after.pace));
  if (frame !== after || events.length) return;
  shown = new Promise(requestAnimationFrame);
  send("tick");
}

function show(changes, turned) {
  for (const [name, steps] of Object.entries(changes)) parts.set(name, patched(parts.get(name), steps));
  if (turned) root.shownHtml = root.innerHTML = "";
  paint(root, parts.get("layout"));
  showValues(root, (control) => !isWaiting(control.dataset.send));
  if (!events.length) tidyPad(root);
  keepLegible(root, send);
  drawPlots(root);
}

// A frame that was drawn ahead, shown until Python answers. What is done to it waits with the other events.
export function preview({ page, parts }) {
  [frame.page, previewed] = [page, serial];
  show(parts, true);
}

function receive(next) {
  const turned = next.page !== frame.page;
  frame = next;
  pace.answer(frame.handled);
  if (frame.news) connection.send({ events: [] });
  events = events.filter(([number]) => number > frame.handled);
  flush();
  root.classList.remove("offline");
  show(frame.parts, turned);
  if (!moving()) showAddress(frame.address, frame.busy);
  root.dataset.idle = !events.length && !frame.busy;
  announce("frame", { handled: frame.handled, page: frame.page, turned });
  if (frame.busy && !events.length) askForMore(frame);
}

// Once Python has answered everything that was sent so far.
async function answered() {
  const last = serial;
  while (frame.handled < last && events.length) {
    await new Promise((next) => root.addEventListener("frame", next, { once: true }));
  }
}

// A page by the navigation, as the visitor left it.
export function turnTo(name, address) {
  if (name === frame.page && !moving()) return;
  pushAddress(address);
  send("page", name);
}

addEventListener("popstate", ({ isTrusted }) => isTrusted && send("address", here()));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return; // Back has woken this document, and later ones may have loaded or trained something.
  [frame.address, events] = [here(), []];
  connect();
});
addEventListener("pagehide", () => connection.close());

watchGestures(root, send);
ignoreDoubleClicks(root);
listen(root, {
  send,
  answered,
  isWaiting,
  turnTo,
  page: () => frame.page,
  address: () => ROOT + frame.address,
  upload: (number, file) => connection.upload(number, file),
  download: (page, name) => connection.download(page, name),
});

// The host calls this with its way to Python. Given the listener, it makes an object that has isOpen, open(token),
// close(), send(message), upload(number, file) and download(page, name).
export function start(makeConnection) {
  connection = makeConnection(listener);
  connect();
}
