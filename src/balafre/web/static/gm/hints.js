// The demonstration's three hints: a target, the damage, the blow. They go for good with the first blow.

import { form } from "./blow.js";

const hints = document.getElementById("hints");
const DONE = "balafre-hints-done";
let targeted = false;

function show() {
  const step = localStorage.getItem(DONE) ? 0 : !targeted ? 1 : form.elements.damage.value ? 3 : 2;
  hints.hidden = !step;
  hints.querySelectorAll("li").forEach((hint, rank) => (hint.hidden = rank + 1 !== step));
  document.querySelector("main").dataset.hint = step;
}

function finish() {
  localStorage.setItem(DONE, "on");
  show();
}

if (hints) {
  form.addEventListener("targeted", () => {
    targeted = true;
    show();
  });
  for (const name of ["input", "click"]) form.addEventListener(name, show);
  form.addEventListener("played", finish);
  hints.querySelector("button").addEventListener("click", finish);
  show();
}
