// Draws the plotly figures that Python describes. The library loads when the first one is asked for.

const REST_MS = 80;
const drawn = new Set();
const resizing = new ResizeObserver((entries) => entries.forEach(({ target }) => target.offsetParent && Plotly.Plots.resize(target)));
let library, timer;

function load() {
  return new Promise((onload) => {
    const src = new URL("plotly.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  });
}

async function draw() {
  await (library ??= load());
  for (const element of drawn) {
    if (!element.isConnected && drawn.delete(element)) Plotly.purge(element);
  }
  for (const element of document.querySelectorAll("[data-plot]")) {
    if (element.drawnPlot === element.dataset.plot) continue;
    const { data, layout } = JSON.parse((element.drawnPlot = element.dataset.plot));
    const { fontFamily, color } = getComputedStyle(element);
    layout.font = { family: fontFamily, color, size: 15 };
    drawn.add(element);
    resizing.observe(element);
    Plotly.react(element, data, layout, { displayModeBar: false });
  }
}

// Plotly takes several frames to draw, so it waits until a drag has come to rest.
export function drawPlots(root) {
  clearTimeout(timer);
  const plots = [...root.querySelectorAll("[data-plot]")];
  if (plots.length || drawn.size) timer = setTimeout(draw, plots.every((plot) => drawn.has(plot)) ? REST_MS : 0);
}
