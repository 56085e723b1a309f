// A player's link works again as soon as the GM returns to its campaign.

setInterval(async () => {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) location.reload();
}, 3_000);
