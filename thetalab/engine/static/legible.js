// Figures and their room. Text must not shrink with a figure, so each is told the least size of type in its own units.
// An elastic figure is also drawn again, by Python, to the shape of its place.

const LEAST_PX = 14.1;
const LEAST_SCALE = LEAST_PX / 15.5; // At which a figure's usual text is that large.
const watched = new Map(); // What each element was drawn for.
let report;

function holdText(figure) {
  const [box, view] = [figure.getBoundingClientRect(), figure.viewBox.baseVal];
  const scale = Math.min(box.width / view.width, box.height / view.height);
  if (scale) figure.style.setProperty("--least", `${(LEAST_PX / scale).toFixed(1)}px`);
}

function measure({ clientWidth, clientHeight, dataset }) {
  const [width, height] = dataset.usual.split(",");
  const scale = Math.max(Math.min(clientWidth / width, clientHeight / height), LEAST_SCALE);
  const size = [Math.max(clientWidth / scale, 150), Math.max(clientHeight / scale, 70)].map(Math.floor).join();
  if (clientWidth && size !== dataset.size) report(`${dataset.room},${size}`);
}

const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => (target.dataset.room ? measure : holdText)(target)));
const drawnFor = (element) => element.getAttribute("viewBox") ?? element.dataset.room + element.dataset.size;

export function keepLegible(root, send) {
  report = (text) => send("room", text, { page: "any" });
  for (const [element, before] of watched) {
    if (element.isConnected && drawnFor(element) === before) continue;
    watched.delete(element);
    observer.unobserve(element);
  }
  for (const element of root.querySelectorAll(".figure, .elastic")) {
    if (watched.has(element)) continue;
    watched.set(element, drawnFor(element));
    observer.observe(element);
  }
}
