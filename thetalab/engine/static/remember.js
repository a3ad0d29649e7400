// What Python asks the browser to keep between visits. A browser that blocks site data keeps nothing.

const written = new Map();

function stored(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

export function remember(root, send) {
  for (const { dataset: { remember: key, recall, value } } of root.querySelectorAll("[data-remember]")) {
    if (recall) {
      send(recall, stored(key) || (written.get(key) ?? ""), { replace: true });
    } else if (written.get(key) !== value) {
      stored(key, value);
      written.set(key, value);
    }
  }
}
