// Showing what a form would do, as it is filled in.

import { patiently } from "./delivery.js";
import { packed } from "./fields.js";
import { morph } from "./morph.js";
import { Refused, explain, pause } from "./net.js";
import { showWaiting } from "./waiting.js";

const TYPING = 120;
const latest = new WeakMap();

/**
 * Until the new preview is in, the old one is dimmed and its button is off. A part of the answer marked
 * `data-elsewhere` updates the element with its id.
 */
export async function preview(form, url = form.dataset.preview, delay = 0) {
  const box = form.querySelector(".preview");
  const turn = {};
  latest.set(form, turn);
  box.setAttribute("aria-busy", "true");
  box.querySelectorAll("button").forEach((button) => (button.disabled = true));
  await pause(delay);
  if (latest.get(form) !== turn) return;

  const fresh = document.createElement("div");
  const [address, body] = packed(form, url);
  try {
    const watch = (known) => latest.get(form) === turn && showWaiting(box, known);
    if (body && form.checkValidity()) fresh.innerHTML = await patiently(address, body, watch);
  } catch (error) {
    const unfinished = error instanceof Refused && ["amend-nothing", "unfinished"].includes(error.code);
    if (!unfinished) fresh.append(fault(explain(error)));
  }
  if (latest.get(form) !== turn) return;
  for (const part of fresh.querySelectorAll("[data-elsewhere]")) {
    part.remove();
    morph(document.getElementById(part.id), part);
  }
  box.replaceChildren(...(fresh.textContent.trim() || fresh.children.length ? fresh.childNodes : []));
  box.removeAttribute("aria-busy");
  form.dispatchEvent(new Event("previewed"));
}

export function fault(message) {
  return Object.assign(document.createElement("p"), { className: "fault", textContent: message });
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  // The preview now speaks for what is typed.
  form.querySelector("footer .fault")?.replaceChildren();
  preview(form, undefined, TYPING);
});
