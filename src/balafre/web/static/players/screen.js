// The shared screen. Nobody scrolls it, so the order follows the marker by itself.

import { follow } from "../shared/live.js";
import { update } from "../shared/morph.js";
import { stayAwake } from "./awake.js";

const { base } = document.getElementById("view").dataset;

function followMarker() {
  const marked = document.querySelector("#order [aria-current]");
  const order = document.getElementById("order");
  if (marked) order.scrollTop = marked.offsetTop - order.clientHeight / 4;
}

follow(`${base}/events`, () => `${base}/view`, (html) => {
  update(html);
  followMarker();
});
followMarker();
stayAwake(true);
