// The order takes less room only when it needs to.

const cast = document.getElementById("cast");
const parts = () => [cast, document.getElementById("order"), document.getElementById("folds")].filter(Boolean);
const heights = () => parts().map((part) => part.offsetHeight).join();
let fitted;

function fit() {
  if (fitted === heights()) return;
  const { classList } = cast.parentElement;
  const folds = cast.querySelector("details[open]") ? cast.querySelector("summary") : document.getElementById("folds");
  classList.remove("dense", "terse");
  for (const tighter of ["dense", "terse"]) {
    if (document.getElementById("order")?.offsetHeight + folds.offsetHeight > cast.clientHeight - 4) classList.add(tighter);
  }
  fitted = heights();
}

// Trying each size lays the page out three times, so it is done only when a height has changed.
const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
let watched = [];

/** Follow the cast's parts, which a refresh may have replaced. */
export function watch() {
  const now = parts();
  if (now.length === watched.length && now.every((part, rank) => part === watched[rank])) return;
  sizes.disconnect();
  for (const part of (watched = now)) sizes.observe(part);
  fit();
}
