// The present fight's danger in a dialog, so that the GM does not leave the table for it.

import { dialog } from "../shared/dialogs.js";
import { ROOT } from "../shared/net.js";
import { answerTo } from "./replies.js";

async function glance(link) {
  const call = new AbortController();
  const query = new URLSearchParams({ ask: "danger", brief: "on", campaign: document.body.dataset.campaign });
  const frame = link.nextElementSibling.content.cloneNode(true);
  const [gauge, told] = [frame.querySelector(".danger-gauge"), frame.querySelector("[role=status]")];
  const answer = answerTo(`${ROOT}/lab/run?${query}`, "", call.signal, (reply) => {
    if (reply.gauge) gauge.innerHTML = reply.gauge;
    if (reply.status) told.textContent = reply.status;
  });
  dialog.replaceChildren(frame);
  dialog.showModal();
  dialog.addEventListener("close", () => call.abort(), { once: true });
  try {
    told.innerHTML = await answer;
  } catch {
    // With no fight on stage, or one that is refused, the lab's page offers the encounters and says why.
    if (!call.signal.aborted) location.assign(link.href);
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-glance]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.closest("details")?.removeAttribute("open");
  glance(link);
});
