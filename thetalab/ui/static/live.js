// The live component. It sends events to Python and puts the parts of each frame on the page.
// thetalab/ui/frames.py is the other end.

import { listen } from "./input.js";
import { morph } from "./morph.js";
import { tidyPad } from "./pad.js";
import { drawPlots } from "./plots.js";

const IN_FLIGHT = 2; // More requests than Python can answer would only queue up.
const RETRY_MS = 1500;

const sheet = Object.assign(document.createElement("link"), {
  rel: "stylesheet",
  href: new URL("all.css", import.meta.url),
});
await new Promise((loaded) => {
  sheet.onload = sheet.onerror = loaded;
  document.head.append(sheet);
});

const root = Object.assign(document.createElement("div"), { className: "lab" });
const parts = new Map();
let frame = { frame: 0, handled: 0 };
let post = null; // Streamlit's way to Python, while the component is on the page.
let events = []; // [serial, name, text], until Python acknowledges them.
let serial = 0;
let flights = []; // The last serial of each request that is on its way.
let attempts = 0;
let retry, linkTimer;

const announce = (type, detail) => root.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));

// With `replace`, an event that is still waiting gives way to the newer one of its name.
function send(name, text = "", replace = false) {
  if (replace && events.at(-1)?.[1] === name) events.pop();
  events.push([++serial, name, String(text)]);
  root.dataset.idle = false;
  announce("sent", { serial, name });
  flush();
}

function flush() {
  if (!post || !events.length || flights.length >= IN_FLIGHT || flights.at(-1) === serial) return;
  flights.push(serial);
  post("request", { token: frame.token, frame: frame.frame, link: frame.link, events, attempt: ++attempts });
  clearTimeout(retry);
  retry = setTimeout(() => {
    flights = [];
    root.classList.toggle("waiting", events.length > 0);
    flush();
  }, RETRY_MS);
}

function paint() {
  const settled = (control) => !events.some(([, name]) => name === control.dataset.send);
  const show = (target, html) => target.shownHtml === html || morph(target, (target.shownHtml = html), settled);
  show(root, parts.get("layout"));
  for (const target of root.querySelectorAll("[data-part]")) show(target, parts.get(target.dataset.part));
  if (!events.length) {
    root.classList.remove("waiting");
    tidyPad(root);
  }
  drawPlots(root);
}

function address() {
  return location.origin + location.pathname + (frame.link ? `?${frame.link}` : "");
}

// The address follows once things are still, and replaces its entry in the history.
function writeLink() {
  clearTimeout(linkTimer);
  linkTimer = null;
  const here = location.pathname === `/${frame.page}` || (location.pathname === "/" && frame.page === "gates");
  if (here && address() !== location.href) history.replaceState(history.state, "", address());
}

// The browser asks for each frame of an animation, so a page that is closed or hidden costs no work.
function askForMore(after) {
  const ask = () => requestAnimationFrame(() => frame === after && !events.length && send("tick"));
  if (after.pace) setTimeout(ask, after.pace);
  else ask();
}

function receive(next) {
  if (next.token === frame.token && next.frame <= frame.frame) return;
  if (next.page !== frame.page) {
    events = [];
    flights = [];
    root.replaceChildren();
    root.shownHtml = null;
  }
  frame = next;
  for (const [name, html] of Object.entries(frame.parts)) parts.set(name, html);
  events = events.filter(([number]) => number > frame.handled);
  flights = flights.filter((number) => number > frame.handled);
  flush();
  paint();
  root.dataset.idle = !events.length && !frame.busy;
  announce("frame", { handled: frame.handled });

  if (!frame.busy) clearTimeout(linkTimer);
  if (!frame.busy || !linkTimer) linkTimer = setTimeout(writeLink, frame.busy ? 1000 : 120);
  if (frame.busy && !events.length) askForMore(frame);
}

listen(root, {
  send,
  address,
  transfer: (name) => `/transfer/${frame.token}/${name}`,
  showing: () => root.isConnected,
});

export default function ({ data, parentElement, setStateValue }) {
  post = setStateValue;
  if (root.parentNode !== parentElement) parentElement.append(root);
  receive(JSON.parse(new TextDecoder().decode(data)));
  return () => {
    if (root.parentNode === parentElement) post = null;
  };
}
