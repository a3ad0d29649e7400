// Files to and from Python, and the link to the clipboard.

import { PUBLIC_ROOT, ROOT } from "./address.js";

let uploads = 0;

// Its message is shown to the visitor.
export class Refusal extends Error {}

export async function whileBusy(element, link, work) {
  element.classList.add("working");
  try {
    await work();
  } catch (error) {
    link.send("notice", error instanceof Refusal ? error.message : "failed");
  }
  element.classList.remove("working");
}

export function save(blob, name) {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

export async function download(button, link) {
  const page = button.dataset.owner ?? link.page();
  await link.answered(); // What was just typed may change which file the button stands for.
  const name = button.dataset.download;
  save(await link.download(page, name), name);
}

export function upload(input, files, link) {
  if (!files.length) return;
  const [number, page, { upload: event, limit }] = [++uploads, link.page(), { ...input.dataset }];
  whileBusy(input.parentElement, link, async () => {
    if (files.reduce((sum, file) => sum + file.size, 0) > Number(limit)) throw new Refusal("too-large");
    for (const file of files) await link.upload(number, file);
    link.send(event, number, { page });
    await link.answered();
  }).then(() => (input.value = ""));
}

export function copy(address, button) {
  const link = PUBLIC_ROOT + (button.dataset.address ?? address.slice(ROOT.length)); // The teacher may be at localhost.
  return copyText(button.dataset.text?.replace("{link}", () => link) ?? link, button);
}

// navigator.clipboard is missing on the plain HTTP of a classroom, and some browsers refuse the copy command.
export async function copyText(text, button) {
  let copied = false;
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    copied = true;
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  copied ||= await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (!copied) return prompt(button.ariaLabel ?? button.textContent, text);
  if (!button.checkVisibility?.()) button = document.querySelector(".tools [data-do=copy]"); // Its key was pressed.
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}
