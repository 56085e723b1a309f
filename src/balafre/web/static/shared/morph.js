// Bringing the page in line with fresh HTML, without losing focus, typing, scrolling or what is unfolded.

/** Each top-level element of `html` updates the element with its id. */
export function update(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const fresh of [...template.content.children]) {
    const known = document.getElementById(fresh.id);
    if (known) morph(known, fresh);
  }
}

/** Updates the parts marked `data-live` from the HTML of a whole page, and returns that page. */
export function morphParts(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const known of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(known.id);
    if (fresh) morph(known, fresh);
  }
  return page;
}

/** Writing the same text again would have the page laid out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const hiddenFields = (name, values) =>
  values.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));

export function morph(known, fresh) {
  if (fresh.hasAttribute("data-unchanged") || known.isEqualNode(fresh)) return;
  // What was fetched into an element stays until its address changes.
  if (known.dataset.fetch && known.dataset.fetch === fresh.dataset.fetch) return;
  const chosen = known.localName === "select" && !known.selectedOptions[0]?.defaultSelected ? known.value : null;
  copyAttributes(known, fresh);
  copyChildren(known, fresh);
  if (chosen !== null) known.value = [...known.options].some(({ value }) => value === chosen) ? chosen : "";
}

function copyAttributes(known, fresh) {
  for (const name of known.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) known.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && known.getAttribute(name) !== value) known.setAttribute(name, value);
  }
}

const kindOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

/** What stays is never moved unless the order changed: moving an element drops its focus. */
function copyChildren(known, fresh) {
  const spare = new Map();
  for (const element of known.children) spare.get(kindOf(element))?.push(element) ?? spare.set(kindOf(element), [element]);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(kindOf(node))?.shift(), node]);
  for (const element of [...spare.values()].flat()) element.remove();
  const isText = (node) => node && node.nodeType !== Node.ELEMENT_NODE;
  let next = known.firstChild;
  const dropTexts = () => {
    for (let text = next; isText(text); text = next) {
      next = text.nextSibling;
      text.remove();
    }
  };
  for (const [element, node] of pairs) {
    if (isText(node) && next?.nodeType === node.nodeType) {
      if (next.data !== node.data) next.data = node.data;
      next = next.nextSibling;
    } else if (!element) known.insertBefore(node, next);
    else {
      morph(element, node);
      dropTexts();
      if (element === next) next = next.nextSibling;
      else known.insertBefore(element, next);
    }
  }
  dropTexts();
}
