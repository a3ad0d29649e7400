// Whether the visitor is in the middle of a drag, a stroke or a number. Python judges nothing until they let go.

const TYPING_PAUSE_MS = 1200;
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 24;
const DRAGGED = "input[type=range], canvas[data-pad], [data-drag], [data-grab], [data-scrub]";

let holding = false;
export const isHolding = () => holding;

export function watchGestures(root, send) {
  let pause, pointer;

  function hold() {
    clearTimeout(pause);
    if (holding) return;
    holding = true;
    // New words in the strip above the page must not move what is under the finger.
    const strip = root.querySelector(".guide");
    root.style.setProperty("--held-height", `${strip?.getBoundingClientRect().height ?? 0}px`);
    root.classList.add("holding");
  }

  function letGo() {
    clearTimeout(pause);
    pointer = undefined;
    if (!holding) return;
    holding = false;
    root.classList.remove("holding");
    send("release", "", { page: "any" });
  }

  const before = (type, handle) => addEventListener(type, handle, true);
  before("pointerdown", ({ target, pointerId }) => {
    if (pointer !== undefined || !target.closest?.(DRAGGED)) return;
    pointer = pointerId;
    hold();
  });
  // The control's own last event comes first.
  for (const type of ["pointerup", "pointercancel"]) before(type, ({ pointerId }) => pointerId === pointer && setTimeout(letGo));
  before("keydown", ({ target, repeat }) => repeat && target.matches?.("input[type=range]") && hold());
  before("keyup", ({ target }) => pointer === undefined && target.matches?.("input[type=range]") && letGo());
  before("input", ({ target }) => {
    if (!target.matches(".stage input[type=text]")) return;
    hold();
    pause = setTimeout(letGo, TYPING_PAUSE_MS);
  });
  before("focusout", () => pointer === undefined && letGo());
  addEventListener("blur", letGo);
}

// A strip's buttons give way to others as they are pressed. The second half of a double click must not press those.
export function ignoreDoubleClicks(root) {
  let first = null;
  const nameOf = (control) => `${control?.dataset.send} ${control?.dataset.value}`;
  const isSecondTap = (event) =>
    event.pointerType === "touch" &&
    event.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP_PX;

  function notice(event) {
    const name = nameOf(event.target.closest("[data-send]"));
    if (first && name !== first.name && (event.detail > 1 || isSecondTap(event))) {
      event.preventDefault();
      return event.stopPropagation();
    }
    const { timeStamp, clientX, clientY } = event;
    first = event.target.closest("[data-once]") ? { name, timeStamp, clientX, clientY } : null;
  }
  root.addEventListener("click", notice, true);
}
