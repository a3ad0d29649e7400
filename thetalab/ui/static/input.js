// Turns clicks, keys, drags and files into events. Python marks what does what with data- attributes.

import { drawOn } from "./pad.js";

export function listen(root, link) {
  const { send } = link;
  const on = (type, selector, handle) =>
    root.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element) handle(element, event);
    });

  on("click", "[data-send]:not(input, select)", (control, event) => {
    if (control.ariaDisabled === "true") return;
    if (event.detail && !control.closest(".roving")) control.blur(); // After a click, Space should play, not click again.
    const showFold = () => root.querySelector(".tabs").scrollIntoView({ behavior: "smooth", block: "start" });
    const outOfSight = () => control.getBoundingClientRect().bottom > innerHeight - 60;
    if (control.ariaExpanded === "true" && outOfSight()) return showFold();
    send(control.dataset.send, control.dataset.value);
    if (control.matches(".fold .sprite *")) root.scrollIntoView({ behavior: "smooth" });
    if (control.ariaExpanded === "false") setTimeout(() => root.addEventListener("frame", showFold, { once: true }));
  });
  on("click", "[data-click]", (area, event) => send(area.dataset.click, place(area, event)));
  on("click", "[data-download]", (button) => whileBusy(button, link, () => fetchFile(button.dataset.download, link)));
  on("click", "[data-do=copy]", (button) => copy(link.address(), button));
  on("click", "[data-do=save]", (button) =>
    whileBusy(button, link, async () => {
      const card = button.closest(".card");
      const { picture } = await import("./picture.js");
      save(await picture(card), `thetalab-${card.dataset.name}.png`);
    }),
  );

  on("input", "input[data-send], select[data-send]", (control) => {
    control.typing = control.matches("[type=number], [type=text]");
    const unfinished = control.typing && /^[-−+]?[.,]?$/.test(control.value.trim());
    if (!unfinished) send(control.dataset.send, control.value, true);
  });
  on("beforeinput", "input[type=number]", (_, event) => {
    if (event.data !== ",") return;
    event.preventDefault(); // In English, Chrome would drop a decimal comma and read 7,5 as 75.
    document.execCommand("insertText", false, ".");
  });
  on("focusout", "input[type=number], input[type=text]", (control) => {
    control.typing = false;
    if (root.dataset.idle === "true") control.value = control.getAttribute("value");
  });
  on("change", "input[type=file]", (input) => upload(input, [...input.files], link));
  on("dragover", ".card:has([type=file])", (_, event) => event.preventDefault());
  on("drop", ".card:has([type=file])", (card, event) => {
    event.preventDefault();
    upload(card.querySelector("[type=file]"), [...event.dataTransfer.files], link);
  });

  on("pointerdown", "canvas[data-pad]", (canvas, event) => drawOn(canvas, event, send));
  // Chrome takes a quick stroke for a fling, and would swallow the next tap as the one that stops it.
  on("touchmove", "canvas[data-pad]", (_, event) => event.preventDefault());
  for (const type of ["pointermove", "pointerdown"]) {
    on(type, "[data-hover]", (area, event) => send(area.dataset.hover, place(area, event), true));
  }
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, (event) => point(root, event.target));
  root.addEventListener("pointerleave", () => point(root, root));
  root.addEventListener("frame", () => {
    if (pointedAt) point(root, pointedAt);
    // Where the arrow keys move a selection, the focus goes with it.
    if (document.activeElement.closest(".roving")) root.querySelector(".roving [tabindex='0']")?.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => root.isConnected && press(root, event), true);
}

function place(area, event) {
  const box = area.getBoundingClientRect();
  const share = (offset, size) => Math.min(Math.max(offset / size, 0), 0.9999).toFixed(4);
  return `${share(event.clientX - box.left, box.width)},${share(event.clientY - box.top, box.height)}`;
}

function press(root, event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const clicker = key.startsWith("Page"); // It works wherever the focus is.
  if (clicker && target.matches("input, select")) event.preventDefault(); // It would move the control's value.
  const isActivation = key === "Enter" || key === " ";
  const ownKey = target.matches("[type=range]") ? /^(Arrow|Home|End)/.test(key) : target.matches("input, select, textarea");
  if (!clicker && (ownKey || (isActivation && target.matches("button, a, [type=file]")))) return;
  const wanted = CSS.escape(key.length === 1 ? key.toLowerCase() : key);
  const control = isActivation && target.matches("g[data-send]") ? target : root.querySelector(`[data-key="${wanted}"]`);
  if (!control) return;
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

function copy(text, button) {
  // navigator.clipboard is missing on the plain HTTP of a classroom; the copy event works everywhere.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  if (!document.execCommand("copy")) return;
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

async function whileBusy(element, link, work) {
  element.classList.add("working");
  try {
    await work();
  } catch (error) {
    link.send("notice", error instanceof TypeError ? "That did not go through. Please try again." : error.message);
  }
  element.classList.remove("working");
}

async function request(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function fetchFile(name, link) {
  save(await (await request(link.transfer(name))).blob(), name);
}

function save(blob, name) {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

function upload(input, files, link) {
  if (!files.length) return;
  whileBusy(input.parentElement, link, async () => {
    const limit = Number(input.dataset.limit);
    if (files.reduce((sum, file) => sum + file.size, 0) > limit) {
      throw new Error(`${files.map((file) => file.name).join(", ")}: too large. An upload may hold ${limit >> 20} MB.`);
    }
    for (const [index, body] of files.entries()) {
      await request(`${link.transfer(index)}?name=${encodeURIComponent(body.name)}`, { method: "PUT", body });
    }
    link.send(input.dataset.upload);
    await new Promise((read) => input.closest(".lab").addEventListener("frame", read, { once: true }));
  }).then(() => (input.value = ""));
}
