// Joins the live page to Streamlit, which gives it a header, the navigation and light or dark.

import { inApp } from "../engine/address.js";
import { root, start, turnTo } from "../engine/live.js";
import { Connection } from "./connection.js";

let shownPage, markedPage, timer;

// Streamlit marks the page that the address names, once it is told that the address has changed.
function markPage() {
  clearTimeout(timer);
  if (!markedPage || markedPage === shownPage) return;
  dispatchEvent(new PopStateEvent("popstate"));
  timer = setTimeout(markPage, 1000); // It may not be connected.
}

function followTheme(app) {
  const follow = () => (document.documentElement.dataset.theme = getComputedStyle(app).colorScheme);
  new MutationObserver(follow).observe(app, { attributes: true });
  follow();
}

// Streamlit has no languages, so its few words are replaced as they appear.
const words = new Map(Object.entries(JSON.parse(document.querySelector("meta[name=language]").dataset.words)));
function reword(node) {
  if (node === root) return;
  if (words.has(node.data)) node.data = words.get(node.data);
  if (words.has(node.ariaLabel)) node.ariaLabel = words.get(node.ariaLabel);
  node.childNodes.forEach(reword);
}
if (words.size) {
  const follow = (changes) => changes.forEach(({ target, addedNodes }) => root.contains(target) || addedNodes.forEach(reword));
  new MutationObserver(follow).observe(document.body, { childList: true, subtree: true });
}

// Each page's script mounts a component that calls this.
window.mountThetaLab = (element, page) => {
  const main = element.closest("[data-testid=stMain]");
  if (!markedPage) followTheme(element.closest("[data-testid=stApp]"));
  if (root.parentNode !== main) main.prepend(root);
  markedPage = page;
  clearTimeout(timer);
  timer = setTimeout(markPage, 200);
};

root.addEventListener("frame", ({ detail }) => {
  shownPage = detail.page;
  if (!detail.turned) return;
  root.parentNode?.scrollTo(0, 0);
  requestAnimationFrame(() => setTimeout(markPage));
});

document.addEventListener(
  "click",
  (event) => {
    const anchor = event.target.closest("a[data-testid=stTopNavLink], a[data-testid=stTopNavDropdownLink]");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const entry = root.querySelector(`[data-page][data-address="${inApp(anchor.pathname)}"]`);
    if (entry) turnTo(entry.dataset.page, entry.dataset.address);
  },
  true,
);

start((listener) => new Connection(listener));
