// Bringing the page in line with fresh HTML, without losing focus, typing, scrolling or what is unfolded.

/** Each top-level element of `html` updates the element with its id. Returns the ids of the others. */
export function update(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const unplaced = [];
  for (const fresh of [...template.content.children]) {
    const known = document.getElementById(fresh.id);
    if (known) morph(known, fresh);
    else unplaced.push(fresh.id);
  }
  return unplaced;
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

export const hiddenFields = (name, values) =>
  values.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));

export function morph(known, fresh) {
  if (known.isEqualNode(fresh)) return;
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

/** Elements that stay are never moved unless their order changed: moving one drops its focus. */
function copyChildren(known, fresh) {
  const spare = new Map();
  for (const element of known.children) spare.set(kindOf(element), [...(spare.get(kindOf(element)) ?? []), element]);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(kindOf(node))?.shift(), node]);
  const kept = new Set(pairs.map(([element]) => element));
  for (const node of [...known.childNodes]) if (!kept.has(node)) node.remove();
  let next = known.firstChild;
  for (const [element, node] of pairs) {
    if (element) morph(element, node);
    if (element === next) next = next.nextSibling;
    else known.insertBefore(element ?? node, next);
  }
}
