// One dialog at a time, fetched as it opens.

import { recall } from "./filling.js";
import { ask, explain, ROOT } from "./net.js";
import { preview } from "./previews.js";
import { tell } from "./toast.js";

export const dialog = document.getElementById("dialog");
const takeBack = document.getElementById("take-back");
/** The dialog on show, and the latest one asked for. */
let shown, wanted;

/** A dialog covers the toast and the Undo button, so it has its own, below what a finger is on. */
export function sayInDialog(sentences, kind = "notice", entry = undefined) {
  const said = Object.assign(document.createElement("div"), { className: `${kind} said` });
  const words = Object.assign(document.createElement("p"), { textContent: sentences.join(" ") });
  words.setAttribute("role", kind === "fault" ? "alert" : "status");
  said.append(words);
  if (entry && takeBack) {
    said.append(takeBack.content.cloneNode(true));
    const form = said.querySelector("form");
    form.elements.last_entry.value = entry;
    // Undoing what opened the dialog closes it.
    if (dialog.dataset.since !== String(entry)) form.dataset.then = shown;
  }
  const earlier = dialog.querySelector(".said");
  // What was refused leaves the last action as it was, to be undone.
  if (kind === "fault" && earlier) said.append(...earlier.querySelectorAll("form"));
  earlier?.remove();
  (dialog.querySelector(":scope > footer") ?? dialog).append(said);
}

/** `sentences` say what was just done, and `entry` is the one that did it. */
export async function openDialog(name, sentences = [], entry = undefined) {
  const mine = (wanted = {});
  let html;
  try {
    html = await ask(`${ROOT}/gm/dialog/${name}`);
  } catch (error) {
    if (dialog.open && !sentences.length) return sayInDialog([explain(error)], "fault");
    dialog.close();
    return tell([...sentences, explain(error)], "fault");
  }
  if (wanted !== mine) return tell(sentences);
  const again = dialog.open && name === shown;
  const [top, pressed] = [dialog.scrollTop, document.activeElement.ariaLabel];
  if (!dialog.open) dialog.dataset.since = entry ?? "";
  dialog.innerHTML = html;
  recall(dialog);
  shown = name;
  if (sentences.length) sayInDialog(sentences, "notice", entry);
  if (!dialog.open) dialog.showModal();
  const twin = again && pressed && dialog.querySelector(`[aria-label="${CSS.escape(pressed)}"]`);
  const first = twin || (dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-close]"));
  first.focus({ preventScroll: again });
  if (first.matches("input")) first.select();
  dialog.scrollTop = again ? top : 0;
  dialog.querySelectorAll("form[data-preview]").forEach((form) => preview(form));
  dialog.querySelectorAll("[data-copy][data-at-once]").forEach(copy);
}

/** `navigator.clipboard` is missing on plain HTTP. A browser may refuse unless a tap has just asked. */
function copy(button) {
  document.getElementById(button.dataset.copy).select();
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) openDialog(opener.dataset.dialog);
  if (target.closest("[data-close]")) dialog.close();

  const copier = target.closest("[data-copy]");
  if (copier) copy(copier);
});

document.addEventListener("submit", (event) => {
  const { opens } = event.target.dataset;
  if (!opens) return;
  event.preventDefault();
  openDialog(`${opens}?${new URLSearchParams(new FormData(event.target))}`);
});

dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
