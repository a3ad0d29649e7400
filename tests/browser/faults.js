// What is wrong with the page's look. `together` selects what must be in the window at once.
(together) => {
  const faults = new Set();
  const main = document.querySelector(".lab").parentElement;
  const screen = document.querySelector(".screen");
  const phone = innerWidth < 900 && !document.querySelector(".embedded");
  const within = (a, b) => a.bottom <= b.bottom + 1 && a.right <= b.right + 1 && a.left >= b.left - 1 && a.top >= b.top - 1;
  const window = new DOMRect(0, 0, innerWidth, innerHeight);

  if (main.scrollWidth > main.clientWidth) faults.add("scrolls sideways");
  if (!phone && !within(screen.getBoundingClientRect(), window)) faults.add("needs scrolling");
  const header = [...document.querySelectorAll(".brand, [data-testid=stTopNavLink], .site-pages a")].filter((one) => one.checkVisibility({ opacityProperty: true }));
  const tools = document.querySelector(".tools")?.getBoundingClientRect();
  if (tools && header.some((one) => one.getBoundingClientRect().right > tools.left + 1)) faults.add("the tools cover the header");
  for (const selector of together ? together.split(", ") : []) {
    const elements = document.querySelectorAll(selector);
    if (!elements.length && !/cover|status/.test(selector)) faults.add(`missing: ${selector}`);
    for (const element of elements) if (!within(element.getBoundingClientRect(), window)) faults.add(`out of sight: ${selector}`);
  }
  for (const element of screen.querySelectorAll(".fitted, .card")) {
    const over = Math.max(element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight);
    if (over > 2) faults.add(`overflows by ${over}: ${element.className}`);
  }

  const texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
  const range = new Range();
  const placed = [];
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility() || element.closest(".unseen, .extras, .patterns span, option, title, .found")) continue;
    range.selectNode(node);
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM ? Math.hypot(element.getScreenCTM().a, element.getScreenCTM().b) : 1);
    if (size < 13.95 && !element.closest("sup, sub")) faults.add(`${size.toFixed(1)} px: ${node.data}`);
    const card = element.closest(".card")?.getBoundingClientRect();
    for (const line of range.getClientRects()) {
      const slack = Math.max(line.height - 0.8 * size, 0) / 2; // A line's box is taller than its letters.
      const box = new DOMRect(line.x, line.y + slack, line.width, line.height - 2 * slack);
      if (card && !within(box, card)) faults.add(`sticks out: ${node.data}`);
      const other = placed.find(([b]) => Math.min(b.right, box.right) - Math.max(b.left, box.left) > 1.5 && Math.min(b.bottom, box.bottom) - Math.max(b.top, box.top) > 1.5);
      if (other && other[1] !== node && !element.closest(".on-dot, .indices")) /* Rows may land together. */ faults.add(`overlap: ${other[1].data} / ${node.data}`);
      placed.push([box, node]);
    }
  }
  return [...faults];
}
