// The shared screen. Nobody scrolls it, so the order follows the marker by itself.

import { follow } from "../shared/live.js";
import { update } from "../shared/morph.js";
import { stayAwake } from "./awake.js";

const { base } = document.getElementById("view").dataset;

const SMALLEST = 55;
const spills = (box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 1;

/** What would be cut is written smaller instead. */
function fit() {
  for (const box of document.querySelectorAll("[data-fit]")) {
    box.style.removeProperty("--fit");
    for (let percent = 95; spills(box) && percent >= SMALLEST; percent -= 5) box.style.setProperty("--fit", percent / 100);
  }
}

function followMarker() {
  const marked = document.querySelector("#order [aria-current]");
  const order = document.getElementById("order");
  if (marked) order.scrollTop = marked.offsetTop - order.clientHeight / 4;
}

function arrange() {
  fit();
  followMarker();
}

follow(`${base}/events`, () => `${base}/view`, (html) => {
  update(html);
  arrange();
});
addEventListener("resize", arrange);
arrange();
stayAwake(true);
