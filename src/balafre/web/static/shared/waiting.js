// Saying that a request is still under way, and how far it has got.

const { working, doubt } = document.body.dataset;

/** Shows in `parent` what `delivery.js` knows. The same parent keeps one notice. */
export function showWaiting(parent, { fate, progress }) {
  let notice = parent.querySelector(":scope > .under-way");
  if (!notice) {
    notice = Object.assign(document.createElement("p"), { className: "under-way" });
    notice.setAttribute("role", "status");
    notice.append(document.createElement("span"), document.createElement("progress"));
    parent.prepend(notice);
  }
  const [words, bar] = notice.children;
  const text = fate === "silent" ? doubt : working;
  if (words.textContent !== text) words.textContent = text;
  bar.setAttribute("aria-label", working);
  bar.hidden = fate === "silent";
  if (progress) [bar.max, bar.value] = [progress[1], progress[0]];
  return notice;
}
