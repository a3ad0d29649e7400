// A card as a PNG for slides: exactly what is on screen, at twice the size.

const SCALE = 2;

async function dataAddress(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((loaded) => (reader.onload = loaded));
  return reader.result;
}

// A picture may load nothing from outside, so the page's upright fonts go inside it.
async function fonts() {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const faces = rules.filter((rule) => rule instanceof CSSFontFaceRule && /Source(Sans|Code)VF-Upright/.test(rule.cssText));
  const inlined = faces.map(async (rule) => {
    const [, file] = rule.cssText.match(/url\("(.*?)"\)/);
    const response = await fetch(new URL(file, rule.parentStyleSheet.href ?? location.href));
    return rule.cssText.replace(file, await dataAddress(await response.blob()));
  });
  return (await Promise.all(inlined)).join("");
}

// The copy keeps its classes, and the picture gets the style sheet. Only what a class cannot say is written in.
async function frozen(card) {
  const copy = card.cloneNode(true);
  const pairs = (selector) => [...card.querySelectorAll(selector)].map((own, n) => [own, copy.querySelectorAll(selector)[n]]);
  for (const [own, twin] of pairs("[data-plot]")) {
    const { clientWidth: width, clientHeight: height } = own;
    twin.replaceChildren(Object.assign(new Image(width, height), { src: await Plotly.toImage(own, { width, height, scale: SCALE }) }));
  }
  for (const control of copy.querySelectorAll(".extras, .line-handles, .head button, .card > button, .stepper button, summary")) control.style.visibility = "hidden";
  const { width, height } = card.getBoundingClientRect();
  copy.style.cssText = `display:flex;flex:none;margin:0;width:${width}px;height:${height}px;font-size:${getComputedStyle(card).fontSize}`;
  return copy;
}

// The card inside empty copies of its ancestors, since the style sheet speaks of them.
function inPlace(card, copy) {
  for (let parent = card.parentElement; !copy.matches(".lab"); parent = parent.parentElement) {
    const shell = parent.cloneNode(false);
    shell.style.display = "contents";
    shell.append(copy);
    copy = shell;
  }
  const { fontFamily } = getComputedStyle(card);
  Object.assign(copy.style, { fontFamily });
  copy.lang = document.documentElement.lang;
  copy.dataset.theme = document.documentElement.dataset.theme;
  return copy;
}

export async function picture(card) {
  const { width, height } = card.getBoundingClientRect();
  const holder = inPlace(card, await frozen(card));
  const own = await (await fetch(new URL("all.css", import.meta.url))).text();
  holder.append(Object.assign(document.createElement("style"), { textContent: own + (await fonts()) }));
  // It is as large as the window, so that rules about the window's size choose as they did.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${Math.max(innerHeight, height)}">
    <foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(holder)}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: await dataAddress(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * SCALE, height: height * SCALE });
  const draw = () => canvas.getContext("2d").drawImage(image, 0, 0, image.width * SCALE, image.height * SCALE);
  draw();
  await new Promise((later) => setTimeout(later, 50)); // WebKit leaves inner pictures and fonts out of its first try.
  canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
  draw();
  return new Promise((done) => canvas.toBlob(done));
}
