// What each page does in the static site: it keeps the service worker informed and awake, and saves its files.

import { dialog, openDialog } from "../shared/dialogs.js";
import { pause, ROOT } from "../shared/net.js";
import { tell } from "../shared/toast.js";
import { introduction, language } from "./viewer.js";

const REVOKE = 60_000;
let introduce;

/** Chromium sends a link that has `download` to the host, and a window on the Home Screen has no Back button. */
async function save(link) {
  const response = await fetch(link.href);
  if (!response.ok) return tell([(await response.json()).error.message], "fault");
  const download = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE);
  if (!("take" in link.dataset)) return;
  document.getElementById("take")?.remove();
  if (dialog.open) openDialog("evening");
}

addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("[data-language], [data-theme-switch]")) introduce?.(navigator.serviceWorker.controller);
  if (target.closest("[data-persist]")) navigator.storage.persist?.();
  const link = target.closest(`a[download][href^="${ROOT}/"], a[href^="${ROOT}/gm/export/"]`);
  if (link) {
    event.preventDefault();
    save(link);
  }
});

introduction().then(async (ready) => {
  await (introduce = ready)(navigator.serviceWorker.controller);
  // The request for this page may have reached the worker ahead of the news of another language.
  const asked = new URLSearchParams(location.search).has("lang");
  if (!asked && document.documentElement.lang !== language()) location.reload();
  for (;;) await fetch(`${ROOT}/site/awake`).catch(() => pause(1_000));
});
