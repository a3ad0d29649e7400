// Makes an element show new HTML by changing only what differs, so that focus, drags and hovering go on.

const template = document.createElement("template");

export function morph(target, html) {
  template.innerHTML = html;
  morphChildren(target, template.content);
}

function morphChildren(target, source) {
  let old = target.firstChild;
  for (const fresh of [...source.childNodes]) {
    if (!old) {
      target.append(fresh);
    } else if (old.nodeName !== fresh.nodeName || identity(old) !== identity(fresh)) {
      old.replaceWith(fresh);
      old = fresh.nextSibling;
    } else {
      if (old.nodeType === Node.ELEMENT_NODE) morphElement(old, fresh);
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
  if (!node.dataset) return null;
  const { part, room, plot, send, upload } = node.dataset; // A box that is being typed in must never become another's.
  return part ?? room ?? (plot ? "plot" : node.matches("input, select") ? `${node.type} ${send ?? upload}` : null);
}

function morphElement(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const owned = "part" in old.dataset || "plot" in old.dataset; // Something else fills these.
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !(name === "class" && owned)) old.setAttribute(name, value);
  }
  if (owned) return;
  if (old.attributes.length !== fresh.attributes.length) {
    const own = { DETAILS: "open", svg: "style", DIV: "data-open" }[old.nodeName]; // The browser's to keep.
    for (const name of old.getAttributeNames()) if (name !== own && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  morphChildren(old, fresh);
}

// Controls show Python's values, once Python has seen everything that the user did to them.
export function showValues(root, settled) {
  for (const control of root.querySelectorAll("input[data-send], select")) {
    const value = (control.querySelector("[selected]") ?? control).getAttribute("value");
    if (control.value !== value && !control.draft && settled(control)) control.value = value;
  }
}
