// Joins the live page to the site's document. before.js has made `site`.

import { here } from "../engine/address.js";
import { preview, root, start } from "../engine/live.js";
import { Connection } from "./connection.js";
import { unpacked } from "./packs.js";

const { site } = window;
const main = document.querySelector("main");
let isLive = false;

function showTitle() {
  document.title = [root.querySelector("h1")?.textContent, "ThetaLab"].filter(Boolean).join(" · ");
}

// The picture that the build drew. A link that asks for anything else has none, since it would show other numbers.
async function showOpening() {
  const address = here();
  const page = site.pages[address.replace(/\?lang=[\w-]*$/, "")];
  if (isLive || !page) return;
  const frame = await unpacked(`openings/${page}.${site.language}.json`).then((file) => file.json()).catch(() => {});
  if (isLive || !frame || address !== here()) return;
  if (site.choice("welcome")) frame.parts["welcome-strip"] = "";
  preview(frame);
  showTitle();
}

// A figure in a slide starts Python only once it is laid out in the window. Slides far from the present one are not.
function inSight() {
  if (window === top) return;
  return new Promise((seen) => {
    new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && seen()).observe(main);
  });
}

// After this, the whole site works offline. Plain HTTP has no service workers, and a browser may refuse them.
function keepForOffline() {
  navigator.serviceWorker?.register(`${site.root}offline.js`, { updateViaCache: "none" }).catch(() => {});
}

root.addEventListener("frame", keepForOffline, { once: true });
root.addEventListener("frame", ({ detail }) => {
  isLive = true;
  if (!detail.turned) return;
  main.scrollTo(0, 0);
  showTitle();
});
root.addEventListener("sent", ({ detail }) => ["page", "address"].includes(detail.name) && showOpening());
root.addEventListener("click", ({ target }) => target.dataset.chooseTheme && site.showTheme(target.dataset.chooseTheme));
root.addEventListener(
  "click",
  (event) => {
    if (!event.target.matches(".site-pages a")) return;
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (opensElsewhere) event.stopPropagation();
    else event.preventDefault();
  },
  true,
);

main.append(root);
const opened = showOpening();
// On a first visit, Python's files would hold up the picture.
const wanted = Promise.all([navigator.serviceWorker?.controller || opened, inSight()]);
start((listener) => new Connection(listener, wanted));
