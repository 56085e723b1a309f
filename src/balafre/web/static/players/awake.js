// A screen that sleeps hears nothing. Browsers only lend a wake lock on HTTPS or on the GM's own machine.

let lock;
let wanted = false;

async function apply() {
  const held = await lock;
  if (wanted && !document.hidden && (!held || held.released)) lock = navigator.wakeLock?.request("screen").catch(() => {});
  if (!wanted) held?.release();
}

export function stayAwake(wish) {
  wanted = wish;
  apply();
}

document.addEventListener("visibilitychange", apply);
// Safari wants a tap first.
document.addEventListener("click", apply);
