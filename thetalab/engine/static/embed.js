// One panel in the frame of a slide: the code that puts it there, and its manners towards the slides around it.

import { PUBLIC_ROOT, ROOT } from "./address.js";

const FRAME = { width: 900, height: 520 };
const NARROW_PX = 559; // Only a frame as narrow as this gets the phone's layout.
const SLIDE_KEYS = /^(Page(Up|Down)|Arrow|Escape$|[ .b]$)/; // What the usual clickers send.

// The <iframe> for a panel of the page at this address, without the guide or the class that is beside the page.
export function frameCode(panel, address, companions) {
  const [path, query] = address.slice(ROOT.length).split("?");
  const unwanted = ["zoom", "open", ...companions];
  const parts = query?.split("&").filter((part) => !unwanted.includes(part.split("=")[0])) ?? [];
  const frame = document.createElement("iframe");
  const src = `${PUBLIC_ROOT}${path}?${[...parts, `embed=${panel}`].join("&")}`;
  for (const [name, value] of Object.entries({ src, ...FRAME, title: "ThetaLab", style: "border: 0; max-width: 100%" })) {
    frame.setAttribute(name, value);
  }
  return frame.outerHTML;
}

// A frame is as narrow as a tablet but cannot scroll, so its cards stay side by side. A media query cannot ask for
// an attribute, so the widths in the style sheets are changed instead.
function keepSideBySide() {
  for (const { media } of [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])) {
    if (media) media.mediaText = media.mediaText.replace("900px", `${NARROW_PX}px`).replace("901px", `${NARROW_PX + 1}px`);
  }
}

// The keyboard belongs to the slides. It goes back to them after a touch, unless something is being typed or chosen.
function giveBackKeyboard() {
  if (document.activeElement.matches("[type=text], select")) return;
  document.activeElement.blur();
  parent.focus();
}

// A key that has come here all the same is handed on, in the words of reveal.js.
function handOn(event) {
  const isPageKey = event.key.startsWith("Page");
  const inControl = event.target.matches("input, select, button, a, [tabindex='0']");
  if (!isPageKey && (inControl || !SLIDE_KEYS.test(event.key))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  event.target.blur();
  parent.focus();
  parent.postMessage(JSON.stringify({ method: "triggerKey", args: [event.keyCode] }), "*");
}

// Python has the last word: a link that names no panel opens the whole page, with a notice.
export function behaveInFrame(root) {
  document.documentElement.toggleAttribute("data-embedded", true);
  const begin = () => {
    if (!document.documentElement.toggleAttribute("data-embedded", Boolean(root.querySelector(".embedded")))) return;
    keepSideBySide();
    if (parent === window) return;
    addEventListener("keydown", handOn, true);
    addEventListener("pointerup", () => setTimeout(giveBackKeyboard), true);
  };
  root.addEventListener("frame", begin, { once: true });
}
