// Showing what a form would do, as it is filled in.

import { packed } from "./fields.js";
import { Refused, ask, explain, pause } from "./net.js";

const TYPING = 120;
const SLOW_WORK = 120_000;
const latest = new WeakMap();

/** Until the new preview is in, the old one is dimmed and its button is off. */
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
    if (body && form.checkValidity()) fresh.innerHTML = await ask(address, body, SLOW_WORK);
  } catch (error) {
    const unfinished = error instanceof Refused && error.code === "amend-nothing";
    if (!unfinished) fresh.append(fault(explain(error)));
  }
  if (latest.get(form) !== turn) return;
  box.replaceChildren(...fresh.childNodes);
  box.removeAttribute("aria-busy");
}

export function fault(message) {
  return Object.assign(document.createElement("p"), { className: "fault", textContent: message });
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.dataset.preview) preview(form, undefined, TYPING);
});
