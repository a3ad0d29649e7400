// The address bar. Only this file writes to it.
// Python's addresses start at the app's root, which behind a proxy may lie under a path.

const PAUSE_MS = 130;
const LONG_PAUSE_MS = 1000;
// Older WebKit allows 100 writes in 30 seconds, and then throws. After this many, the pauses are long.
const QUICK_WRITES = 60;
const WINDOW_MS = 30_000;

let wanted = null;
let timer;
let writes = []; // When each recent one was made.

export const BASE = new URL(".", location.href).pathname.slice(0, -1);
export const ROOT = location.origin + BASE;
export const PUBLIC_ROOT = document.querySelector("meta[name=public-url]")?.content ?? ROOT;
export const EMBEDDED = Boolean(new URLSearchParams(location.search).get("embed")); // One panel, in a slide.
export const inApp = (path) => path.slice(BASE.length) || "/";
export const here = () => inApp(location.pathname) + location.search;
const isThisPage = (address) => address.split("?")[0] === inApp(location.pathname);

// Another page gets a new entry in the history, and a change within a page replaces its entry.
function catchUp() {
  clearTimeout(timer);
  if (wanted === null || wanted === here()) return;
  const now = performance.now();
  writes = [...writes.filter((time) => now - time < WINDOW_MS), now];
  try {
    History.prototype[isThisPage(wanted) ? "replaceState" : "pushState"].call(history, null, "", BASE + wanted);
  } catch {
    timer = setTimeout(catchUp, LONG_PAUSE_MS); // The browser has had enough for now.
  }
}

// Another page's address, after the present entry has been brought up to date.
export function pushAddress(address) {
  catchUp();
  wanted = address;
  catchUp();
}

// The address of a frame. A figure in a slide keeps the one that its author gave it.
export function showAddress(address, busy) {
  if (EMBEDDED) return;
  if (!isThisPage(address) && isThisPage(wanted ?? here())) return pushAddress(address);
  wanted = address;
  clearTimeout(timer);
  const pause = busy || writes.length > QUICK_WRITES ? LONG_PAUSE_MS : PAUSE_MS;
  const wait = (writes.at(-1) ?? -Infinity) + pause - performance.now();
  if (wait > 0) timer = setTimeout(catchUp, wait);
  else catchUp();
}

addEventListener("popstate", ({ isTrusted }) => isTrusted && (wanted = null));
addEventListener("beforeunload", catchUp);
