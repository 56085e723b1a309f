// Sliding through the past.

import { morphParts } from "../shared/morph.js";
import { ask, explain } from "../shared/net.js";
import { tell } from "../shared/toast.js";

const slider = document.querySelector("[type=range]");
let shown = slider.value;
let running = false;

async function catchUp() {
  if (running) return;
  running = true;
  try {
    while (shown !== slider.value) {
      const wanted = slider.value;
      morphParts(await ask(`?entry=${wanted}`));
      shown = wanted;
    }
    history.replaceState(null, "", `?entry=${shown}`);
  } catch (error) {
    tell([explain(error)], "fault");
  }
  running = false;
}

slider.addEventListener("input", catchUp);
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    slider.stepUp(Number(button.dataset.step));
    catchUp();
  });
}
