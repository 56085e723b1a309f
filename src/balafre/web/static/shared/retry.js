// The page comes back by itself once its cause is gone: the GM returns to a player's campaign, a copy ends.

// What a button leads to must not be overtaken.
let pressed = false;
document.addEventListener("submit", () => (pressed = true));

setInterval(async () => {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok && !pressed) location.reload();
}, 3_000);
