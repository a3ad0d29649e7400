// Parts of a figure that are dragged: a weight's line, or a handle. Python does all the geometry.

const SLOP_PX = 4;

// Calls `moved` with each place of this pointer, until it is lifted. A click is not a drag.
function follow(down, moved) {
  const stop = new AbortController();
  let dragging = false;
  const move = (event) => {
    if (event.pointerId !== down.pointerId) return;
    dragging ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLOP_PX;
    if (dragging) moved(event);
  };
  addEventListener("pointermove", move, { signal: stop.signal });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => pointerId === down.pointerId && stop.abort(), { signal: stop.signal });
  }
}

// A weight grows as its line is dragged up or to the right. `data-scrub` holds its value and the size of one step.
function scrubbed(line, steps) {
  const [value, step] = line.dataset.scrub.split(",").map(Number);
  return (count) => Number(((Math.round(value / step) + Math.round(count * steps)) * step).toPrecision(10));
}

export function listenForHandles(root, send, newDraft) {
  root.addEventListener("pointerdown", (down) => {
    const [line, handle] = [down.target.closest("[data-scrub]"), down.target.closest("[data-grab]")];
    if (down.button !== 0 || !(line || handle)) return;
    if (line) {
      const [event, after] = [`wire:${line.dataset.link}`, scrubbed(line, 1 / 3)];
      return follow(down, ({ clientX, clientY }) =>
        send(event, after(clientX - down.clientX + down.clientY - clientY), { replace: true }),
      );
    }
    // Where the drag began and where it is, as shares of the plane. As a draft, it always starts from the same weights.
    const box = handle.closest("svg").querySelector(".backing").getBoundingClientRect();
    const place = ({ clientX, clientY }) => [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const [event, draft] = [handle.dataset.grab, newDraft()];
    follow(down, (now) => send(event, [...place(down), ...place(now)].map((share) => share.toFixed(4)), { replace: true, draft }));
  });
  root.addEventListener("touchmove", (event) => event.target.closest("[data-grab], .wire-label") && event.preventDefault());
  root.addEventListener("keydown", (event) => {
    const by = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }[event.key];
    const { scrub, link, nudge } = event.target.dataset ?? {};
    if (!by || !(scrub || nudge)) return;
    event.preventDefault();
    if (nudge) send(nudge, by);
    else send(`wire:${link}`, scrubbed(event.target, 1)(by));
  });
}
