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

async function frozen(element) {
  if (element.dataset?.plot) {
    const { clientWidth: width, clientHeight: height } = element;
    const src = await Plotly.toImage(element, { width, height, scale: SCALE });
    return Object.assign(new Image(width, height), { src });
  }
  const copy = element.cloneNode(false);
  if (!element.style) return copy;
  const style = getComputedStyle(element);
  for (const name of style) copy.style.setProperty(name, style.getPropertyValue(name));
  if (element.matches(".saver")) copy.style.visibility = "hidden";
  else copy.append(...(await Promise.all([...element.childNodes].map(frozen))));
  return copy;
}

export async function picture(card) {
  const { width, height } = card.getBoundingClientRect();
  const copy = await frozen(card);
  copy.style.margin = 0;
  const own = await (await fetch(new URL("all.css", import.meta.url))).text(); // For sliders and brackets.
  const holder = Object.assign(document.createElement("div"), { className: "lab" });
  holder.append(Object.assign(document.createElement("style"), { textContent: own + (await fonts()) }), copy);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(holder)}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: await dataAddress(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = new OffscreenCanvas(width * SCALE, height * SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
