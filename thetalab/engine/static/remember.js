// What Python asks the browser to keep between visits. A browser that blocks site data keeps nothing.
// A text that another tab has changed is never overwritten: Python gets it, and merges it with its own.

const seen = new Map(); // Each text as this document last read or wrote it.

function read(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return seen.get(key) ?? "";
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, value);
    seen.set(key, value);
  } catch {
    // The storage is blocked or full. The tab itself still has the text.
  }
}

export function remember(root, { send, isWaiting }) {
  for (const { dataset: { remember: key, recall, value } } of root.querySelectorAll("[data-remember]")) {
    if (isWaiting(recall)) continue;
    const stored = read(key);
    if (value === undefined || stored !== seen.get(key)) {
      seen.set(key, stored);
      send(recall, stored, { page: "any" });
    } else if (value !== stored) {
      write(key, value);
    }
  }
}
