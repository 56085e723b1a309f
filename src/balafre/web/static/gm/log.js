// The log on the GM's screen: an entry's steps are fetched when it is unfolded.

import { ask, explain } from "../shared/net.js";
import { fault } from "../shared/previews.js";

const log = document.getElementById("log");

/** How many entries the GM has asked for; 0 for the usual number. */
export let length = 0;

async function unfold(details) {
  const box = details.querySelector("[data-fetch]");
  if (!box || !details.open || box.querySelector(".actions")) return;
  try {
    box.innerHTML = await ask(box.dataset.fetch);
  } catch (error) {
    box.replaceChildren(fault(explain(error)));
  }
}

// Asking how far it is scrolled would make the browser lay the page out.
let scrolled = false;
log.parentElement.addEventListener("scroll", ({ target }) => (scrolled = target.scrollTop > 0));

export const refill = () => log.querySelectorAll(".entry > details[open]").forEach(unfold);

export function showLatest() {
  if (scrolled) log.parentElement.scrollTop = 0;
}

export function onOlder(callback) {
  log.addEventListener("click", ({ target }) => {
    if (!target.dataset.log) return;
    length = target.dataset.log;
    callback();
  });
}

log.addEventListener("toggle", ({ target }) => unfold(target), true);
