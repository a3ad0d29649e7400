// Makes an element show new HTML by changing only what differs, so that focus, drags and hovering go on.

const template = document.createElement("template");

// `settled(control)` says whether Python has seen everything that the user did to a control.
export function morph(target, html, settled) {
  template.innerHTML = html;
  morphChildren(target, template.content, settled);
}

function morphChildren(target, source, settled) {
  let old = target.firstChild;
  for (const fresh of [...source.childNodes]) {
    if (!old) {
      target.append(fresh);
    } else if (old.nodeName !== fresh.nodeName || identity(old) !== identity(fresh)) {
      old.replaceWith(fresh);
      old = fresh.nextSibling;
    } else {
      if (old.nodeType === Node.ELEMENT_NODE) morphElement(old, fresh, settled);
      else if (old.data !== fresh.data) old.data = fresh.data;
      old = old.nextSibling;
    }
  }
  while (old) {
    const surplus = old;
    old = old.nextSibling;
    surplus.remove();
  }
}

function identity(node) {
  return node.dataset && (node.dataset.part ?? (node.dataset.plot ? "plot" : node.type));
}

function morphElement(old, fresh, settled) {
  if (old.isEqualNode(fresh)) return;
  const owned = "part" in old.dataset || "plot" in old.dataset; // Something else fills these.
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !(name === "class" && owned)) old.setAttribute(name, value);
  }
  if (owned) return;
  if (old.attributes.length !== fresh.attributes.length) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  const value = old instanceof HTMLSelectElement ? fresh.value : fresh.getAttribute("value");
  morphChildren(old, fresh, settled);
  if (old.matches("input:not([type=file]), select") && settled(old) && !old.typing) old.value = value;
}
