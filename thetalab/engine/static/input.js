// Turns clicks, keys, drags and files into events. Python marks what does what with data- attributes.

import { EMBEDDED } from "./address.js";
import { behaveInFrame, frameCode } from "./embed.js";
import { listenForHandles } from "./handles.js";
import { remember } from "./remember.js";
import { drawOn } from "./pad.js";
import { copy, copyText, download, save, upload, whileBusy } from "./transfer.js";

const UNFINISHED = /^\s*[-−+]?[.,]?\s*$|\d(\/|e)[-−+]?0?[.,]?$/i;
const DROP_ZONES = ".card:has([type=file]), .on-files, .on-boundaries:has([type=file])";
let drafts = 0;

export function listen(root, link) {
  const { send } = link;
  if (EMBEDDED) behaveInFrame(root);
  const on = (type, selector, handle) =>
    root.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element) handle(element, event);
    });

  on("click", "[data-send]:not(input, select)", (control, event) => {
    if (control.matches("[aria-disabled=true]")) return;
    if (event.detail && !control.closest(".roving")) control.blur(); // After a click, Space should play, not click again.
    const answerBox = control.matches(".cover") && root.querySelector(".guide .typed");
    if (answerBox && !root.querySelector(".presenting")) return answerBox.focus();
    const showFold = () => scrollTo(root, root.querySelector(".tabs"));
    const outOfSight = () => control.getBoundingClientRect().bottom > innerHeight - 60;
    if (control.matches(".tabs [aria-expanded=true]") && outOfSight()) return showFold();
    send(control.dataset.send, control.dataset.value);
    if (control.matches(".fold .sprite *")) scrollTo(root, root);
    if (control.matches(".tabs [aria-expanded=false]")) link.answered().then(showFold);
  });
  listenForHandles(root, send, () => ++drafts);
  on("click", "[data-do=more]", (button) => button.parentElement.toggleAttribute("data-open"));
  document.addEventListener("click", ({ target }) => {
    for (const extras of root.querySelectorAll(".extras[data-open]")) {
      if (target.closest("[data-do=more]")?.parentElement !== extras) extras.removeAttribute("data-open");
    }
  });
  on("click", ".menu.once button", () => closeMenus(null));
  on("click", "[data-click]", (area, event) => send(area.dataset.click, place(area, event)));
  on("click", "[data-download]", (button) => whileBusy(button, link, () => download(button, link)));
  on("click", "[data-page]", ({ dataset }) => link.turnTo(dataset.page, dataset.address));
  on("click", "[data-language]", async ({ dataset }) => {
    await link.answered();
    const address = link.address();
    location.replace(`${address}${address.includes("?") ? "&" : "?"}lang=${dataset.language}`);
  });
  on("click", "[data-do=copy]", (button) => copy(link.address(), button));
  on("click", "[data-embed]", (button) => {
    const companions = root.querySelector(".page").dataset.companions.split(" ");
    copyText(frameCode(button.dataset.embed, link.address(), companions), button);
  });
  on("click", "[data-do=fullscreen]", () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.(),
  );
  const closeMenus = (unless) => root.querySelectorAll(".menu[open]").forEach((menu) => (menu.open = menu.contains(unless)));
  // A tap beside a menu closes it, and does nothing to the figure that it lands on.
  let closing = false;
  const spareFigures = (event) => closing && event.target.closest("[data-click], [data-drag], [data-pad], [data-grab], [data-scrub]") && event.stopPropagation();
  document.addEventListener("pointerdown", (event) => {
    closing = [...root.querySelectorAll(".menu[open]")].some((menu) => !menu.contains(event.target));
    closeMenus(event.target);
  }, true);
  for (const type of ["pointerdown", "pointermove", "click"]) document.addEventListener(type, spareFigures, true);
  document.addEventListener("pointerup", () => setTimeout(() => (closing = false), 300));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
  on("change", ".menu.once select", (select) => {
    closeMenus(null);
    select.closest(".menu").firstChild.focus();
  });
  on("click", "[data-do=save]", (button) =>
    whileBusy(button, link, async () => {
      const card = button.closest(".card");
      const { picture } = await import("./picture.js");
      save(await picture(card), `thetalab-${card.dataset.name}.png`);
    }),
  );

  on("input", "input[type=range], select", (control) => send(control.dataset.send, control.value, { replace: true }));
  // A number counts as it is typed. It is one draft, so if it ends up unreadable the old one comes back.
  const type = (box) => send(box.dataset.send, box.value, { replace: true, draft: (box.draft ||= ++drafts) });
  on("input", "input[type=text]", (box, event) => {
    box.draft ||= ++drafts;
    if (!event.isComposing && !UNFINISHED.test(box.value)) type(box);
  });
  on("compositionend", "input[type=text]", type);
  on("keydown", "input[type=text]", (box, event) => {
    if (event.key === "Enter" && !event.isComposing) {
      box.blur();
      return box.dataset.enter && send(box.dataset.enter);
    }
    const by = box.matches(".number") && { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || Number.isNaN(Number(box.value))) return;
    event.preventDefault();
    box.value = Number((Number(box.value) + by).toPrecision(10));
    type(box);
  });
  on("focusout", "input[type=text]", (box) => {
    if (!box.draft) return;
    if (box.isConnected && UNFINISHED.test(box.value)) type(box);
    else if (root.dataset.idle === "true") box.value = box.getAttribute("value");
    box.draft = 0;
  });
  on("change", "input[type=file]", (input) => upload(input, [...input.files], link));
  document.addEventListener("paste", ({ clipboardData, target: focused }) => {
    const target = root.querySelector("[data-paste]");
    if (!target) return;
    // Beside its cells, a spreadsheet copies a picture of them.
    const [name, text] = [target.dataset.paste, clipboardData.getData("text/plain").trimEnd()];
    const isTable = name && /[\r\n]/.test(text) && !focused.matches?.("[type=text], textarea");
    upload(target, isTable ? [new File([text], name)] : [...clipboardData.files].slice(0, 1), link);
  });
  on("dragover", DROP_ZONES, (_, event) => event.preventDefault());
  on("drop", DROP_ZONES, (card, event) => {
    event.preventDefault();
    upload(card.querySelector("[type=file]"), [...event.dataTransfer.files], link);
  });

  on("pointerdown", "canvas[data-pad]", (canvas, event) => {
    const draft = ++drafts;
    drawOn(canvas, event, (points) => send("stroke", points, { replace: true, draft }));
  });
  // Chrome takes a quick stroke for a fling, and would swallow the next tap as the one that stops it.
  on("touchmove", "canvas[data-pad]", (_, event) => event.preventDefault());
  on("pointermove", "[data-hover]", (area, event) => event.buttons || send(area.dataset.hover, place(area, event), { replace: true }));
  on("pointerout", "[data-hover]", (area) => send(area.dataset.hover, "", { replace: true }));
  on("pointerdown", "[data-drag]", (area, event) => area.setPointerCapture(event.pointerId));
  for (const type of ["pointerdown", "pointermove"]) {
    const name = ({ press, drag }) => (type === "pointerdown" && press) || drag;
    on(type, "[data-drag]", (area, event) => event.buttons === 1 && send(name(area.dataset), place(area, event), { replace: true }));
  }
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, (event) => point(root, event.target));
  root.addEventListener("pointerleave", () => point(root, root));
  root.addEventListener("frame", () => {
    remember(root, link);
    if (pointedAt) point(root, pointedAt);
    // Where the arrow keys move a selection, the focus goes with it.
    if (document.activeElement.closest(".roving")) root.querySelector(".roving [tabindex='0']")?.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => root.isConnected && press(root, event), true);
}

// scrollIntoView would also scroll the host's outer boxes, which the visitor cannot scroll back.
function scrollTo(root, element) {
  const scroller = root.parentElement;
  const header = parseFloat(getComputedStyle(scroller).scrollPaddingTop);
  const top = scroller.scrollTop + element.getBoundingClientRect().top - scroller.getBoundingClientRect().top - header;
  scroller.scrollTo({ top, behavior: "smooth" });
}

function place(area, event) {
  const box = area.getBoundingClientRect();
  const share = (offset, size) => Math.min(Math.max(offset / size, 0), 0.9999).toFixed(4);
  return `${share(event.clientX - box.left, box.width)},${share(event.clientY - box.top, box.height)}`;
}

// On a Cyrillic or Greek keyboard, a shortcut is the key in the place of its Latin letter.
function latin({ key, code, shiftKey }) {
  if (/^Key/.test(code) && /^[^ -~]$/.test(key)) return code.slice(3);
  return code === "Slash" && shiftKey && key !== "_" ? "?" : key;
}

function press(root, event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229 || !event.key) return;
  const key = latin(event);
  const clicker = key.startsWith("Page"); // It works wherever the focus is.
  if (clicker && target.matches("input, select")) event.preventDefault(); // It would move the control's value.
  if (clicker && target.matches("[type=text]")) target.blur();
  const isActivation = key === "Enter" || key === " ";
  const ownKey = target.matches("[type=range], [data-scrub], [data-nudge]") ? /^(Arrow|Home|End)/.test(key) : target.matches("input, select, textarea");
  if (!clicker && (ownKey || (isActivation && target.matches("button, a, summary, [type=file]")))) return;
  const wanted = CSS.escape(key.length === 1 ? key.toLowerCase() : key);
  const control = isActivation && target.matches("g[data-send]") ? target : root.querySelector(`[data-key="${wanted}"]`);
  if (!control || (key === "Escape" && root.querySelector(":popover-open, .menu[open]"))) return;
  event.preventDefault();
  event.stopPropagation();
  control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

// Shows the tip of what is pointed at, and lights everything that shares its link.
const tip = Object.assign(document.createElement("div"), { className: "lab-tip", hidden: true });
document.body.append(tip);
let pointedAt = null;

function point(root, target) {
  pointedAt = target.isConnected ? target.closest("[data-tip]") : null;
  for (const element of root.querySelectorAll(".lit")) element.classList.remove("lit");
  tip.hidden = !pointedAt;
  if (!pointedAt) return;
  const { link } = pointedAt.dataset;
  for (const element of link ? root.querySelectorAll(`[data-link="${link}"]`) : []) element.classList.add("lit");
  const box = pointedAt.getBoundingClientRect();
  const top = pointedAt.matches("path") ? box.top + box.height / 2 : box.top;
  tip.textContent = pointedAt.dataset.tip;
  tip.style.translate = `calc(${box.left + box.width / 2}px - 50%) calc(${top - 8}px - 100%)`;
}
