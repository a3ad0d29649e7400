// The live component. It sends events to Python and puts the parts of each frame on the page.
// thetalab/ui/frames.py is the other end.

import { listen } from "./input.js";
import { morph } from "./morph.js";
import { tidyPad } from "./pad.js";
import { drawPlots } from "./plots.js";

const FORGOTTEN = 4404;
const RETRY_MS = 1000;
const RELOADED = performance.getEntriesByType("navigation")[0]?.type === "reload";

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
let events = []; // [serial, name, text], until Python acknowledges them.
let serial = 0;
let asking = false; // One request at a time: more would only queue up.
let socket, rerun, linkTimer, shown;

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
  if (asking || !events.length || socket.readyState !== WebSocket.OPEN) return;
  asking = true;
  socket.send(JSON.stringify({ page: frame.page, frame: frame.frame, events }));
}

function connect() {
  socket?.close();
  const own = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/channel/${frame.token}`));
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    asking = false;
    root.classList.remove("offline");
    if (frame.busy && !events.length) send("tick");
    flush();
  };
  own.onmessage = ({ data }) => {
    asking = false;
    receive(data);
  };
  own.onclose = ({ code }) => {
    if (own !== socket) return;
    root.classList.add("offline");
    if (code === FORGOTTEN) rerun();
    setTimeout(() => own === socket && connect(), RETRY_MS);
  };
}

function paint() {
  const settled = (control) => !events.some(([, name]) => name === control.dataset.send);
  const show = (target, html) => target.shownHtml === html || morph(target, (target.shownHtml = html), settled);
  show(root, parts.get("layout"));
  for (const target of root.querySelectorAll("[data-part]")) show(target, parts.get(target.dataset.part));
  if (!events.length) tidyPad(root);
  drawPlots(root);
}

function address() {
  return location.origin + location.pathname + (frame.link ? `?${frame.link}` : "");
}

// The address follows once things are still, and replaces its entry in the history.
function writeLink() {
  linkTimer = null;
  const here = location.pathname === `/${frame.page}` || (location.pathname === "/" && frame.page === "gates");
  if (here && address() !== location.href) history.replaceState(history.state, "", address());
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

// Notes this tab's token for after a reload, and returns the one before. A browser that blocks site data has none.
function swapToken(fresh) {
  try {
    const { token } = sessionStorage;
    sessionStorage.token = fresh;
    return token ?? "";
  } catch {
    return "";
  }
}

// Streamlit knows only the address that a tab was opened at, and takes a reloaded tab for a new one.
function restore(token, link) {
  const waiting = events.splice(0).filter(([, name]) => name !== "restore");
  frame.link = link;
  send("restore", `${token}?${link}`);
  for (const [, name, text] of waiting) send(name, text);
}

function receive(bytes) {
  const next = JSON.parse(new TextDecoder().decode(bytes));
  const previous = frame;
  if (next.token === previous.token && next.frame <= previous.frame) return flush();
  frame = next;
  if (frame.page !== previous.page) {
    [events, asking, root.shownHtml] = [[], false, null];
    root.replaceChildren();
  }
  for (const [name, html] of Object.entries(frame.parts)) parts.set(name, html);
  if (frame.token !== previous.token) {
    connect();
    const token = swapToken(frame.token);
    if (frame.page === previous.page) return restore(token, previous.link);
    if (!previous.token && RELOADED) return restore(token, location.search.slice(1));
  }
  events = events.filter(([number]) => number > frame.handled);
  flush();
  paint();
  root.dataset.idle = !events.length && !frame.busy && !frame.leaving;
  announce("frame", { handled: frame.handled });

  if (!frame.busy) clearTimeout(linkTimer);
  if (!frame.busy || !linkTimer) linkTimer = setTimeout(writeLink, frame.busy ? 1000 : 120);
  if (frame.leaving) rerun();
  else if (frame.busy && !events.length) askForMore(frame);
}

listen(root, { send, address, transfer: (name) => `/transfer/${frame.token}/${name}` });

export default function ({ data, parentElement, setStateValue }) {
  rerun = () => setStateValue("rerun", Date.now());
  if (root.parentNode !== parentElement) parentElement.append(root);
  receive(data);
}
