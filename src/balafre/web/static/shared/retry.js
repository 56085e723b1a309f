// The page comes back by itself once its cause is gone: the GM returns to a player's campaign, a copy ends.

import { backOff, pause } from "./net.js";

// What a button leads to must not be overtaken.
let pressed = false;
document.addEventListener("submit", () => (pressed = true));

for (let tries = 0; !pressed; tries += 1) {
  await pause(backOff(3_000, tries));
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok && !pressed) location.reload();
}
