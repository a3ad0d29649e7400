// Draws the plotly figures that Python describes. The library loads when the first one is asked for.

let library;
const drawn = new Set();

function load() {
  return new Promise((onload) => {
    const src = new URL("plotly.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  });
}

export async function drawPlots(root) {
  for (const element of drawn) {
    if (!element.isConnected && drawn.delete(element)) Plotly.purge(element);
  }
  for (const element of root.querySelectorAll("[data-plot]")) {
    await (library ??= load());
    if (element.drawnPlot === element.dataset.plot) continue;
    const { data, layout } = JSON.parse((element.drawnPlot = element.dataset.plot));
    const { fontFamily, color } = getComputedStyle(element);
    layout.font = { family: fontFamily, color, size: 15 };
    drawn.add(element);
    Plotly.react(element, data, layout, { displayModeBar: false, responsive: true });
  }
}
