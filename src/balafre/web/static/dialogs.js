// One dialog at a time, fetched as it opens.

import { ask, explain } from "./net.js";
import { preview } from "./previews.js";
import { tell } from "./toast.js";

export const dialog = document.getElementById("dialog");

/** `sentences` say what was just done, where the toast would be covered. */
export async function openDialog(name, sentences = []) {
  try {
    dialog.innerHTML = await ask(`/gm/dialog/${name}`);
  } catch (error) {
    dialog.close();
    return tell([...sentences, explain(error)], "fault");
  }
  if (sentences.length) {
    const said = Object.assign(document.createElement("p"), { className: "notice said", textContent: sentences.join(" ") });
    said.setAttribute("role", "status");
    dialog.querySelector("header").after(said);
  }
  dialog.scrollTop = 0;
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-close]");
  first.focus();
  first.select?.();
  dialog.querySelectorAll("form[data-preview]").forEach((form) => preview(form));
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) openDialog(opener.dataset.dialog);
  if (target.closest("[data-close]")) dialog.close();

  const copier = target.closest("[data-copy]");
  if (copier) {
    // `navigator.clipboard` is missing on plain HTTP.
    document.getElementById(copier.dataset.copy).select();
    if (document.execCommand("copy")) copier.textContent = copier.dataset.done;
  }
});

dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
