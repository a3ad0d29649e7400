// The address bar. Only this file writes to it.
// Python's addresses start at the app's root, which behind a proxy may lie under a path.

const PAUSE_MS = 130; // Browsers refuse to change the address more than about ten times a second.
const BUSY_PAUSE_MS = 1000;

let wanted = null;
let timer;
let written = -Infinity;

export const BASE = new URL(".", location.href).pathname.slice(0, -1);
export const ROOT = location.origin + BASE;
export const PUBLIC_ROOT = document.querySelector("meta[name=public-url]")?.content ?? ROOT;
export const inApp = (path) => path.slice(BASE.length) || "/";
export const here = () => inApp(location.pathname) + location.search;
const write = (how, address) => History.prototype[how].call(history, null, "", BASE + address);

function catchUp() {
  clearTimeout(timer);
  if (wanted === null || wanted === here()) return;
  written = performance.now();
  try {
    write("replaceState", wanted);
  } catch {
    timer = setTimeout(catchUp, BUSY_PAUSE_MS); // Safari has had enough for now.
  }
}

// A new entry in the history, after the present one has been brought up to date.
export function pushAddress(address) {
  catchUp();
  wanted = null;
  write("pushState", address);
}

// The address of a frame. Within a page it replaces the history's entry.
export function showAddress(address, busy) {
  if (address.split("?")[0] !== inApp(location.pathname)) return pushAddress(address);
  wanted = address;
  clearTimeout(timer);
  const wait = written + (busy ? BUSY_PAUSE_MS : PAUSE_MS) - performance.now();
  if (wait > 0) timer = setTimeout(catchUp, wait);
  else catchUp();
}

addEventListener("popstate", ({ isTrusted }) => isTrusted && (wanted = null));
addEventListener("beforeunload", catchUp);
