// The drawing pad. The canvas shows the stroke under the pointer at once; Python draws the finished ones beneath it.

const UNITS = 256; // Points are whole numbers in a square of this side.
let drawing = false;

export function drawOn(canvas, down, send) {
  if (drawing || down.button !== 0) return;
  drawing = true;
  canvas.setPointerCapture(down.pointerId);
  const points = [];
  const scale = canvas.width / UNITS;
  const pen = Object.assign(canvas.getContext("2d"), {
    lineWidth: canvas.dataset.pad * scale,
    lineCap: "round",
    strokeStyle: getComputedStyle(canvas).color,
  });

  const add = (event) => {
    if (event.pointerId !== down.pointerId) return;
    const box = canvas.getBoundingClientRect();
    const unit = (offset, size) => Math.min(Math.max(Math.floor((offset / size) * UNITS), 0), UNITS - 1);
    const point = [unit(event.clientX - box.left, box.width), unit(event.clientY - box.top, box.height)];
    const last = points.at(-1) ?? point;
    if (points.length && Math.hypot(point[0] - last[0], point[1] - last[1]) < 2) return;
    points.push(point);
    pen.beginPath();
    pen.moveTo(last[0] * scale, last[1] * scale);
    pen.lineTo(point[0] * scale + 0.01, point[1] * scale);
    pen.stroke();
    send(points.flat().join());
  };

  const stop = new AbortController();
  const lift = (event) => {
    if (event.pointerId !== down.pointerId) return;
    drawing = false;
    stop.abort();
    send(points.flat().join());
  };
  canvas.addEventListener("pointermove", add, { signal: stop.signal });
  for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, lift, { signal: stop.signal });
  add(down);
}

export function tidyPad(root) {
  const canvas = root.querySelector("canvas[data-pad]");
  if (canvas && !drawing) canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
}
