// Saying what just happened.

const toast = document.getElementById("toast");
const KEPT = "balafre-toast";
let timer;

export function tell(sentences, kind = "") {
  clearTimeout(timer);
  toast.className = kind;
  toast.replaceChildren(
    ...sentences.map((sentence) => Object.assign(document.createElement("p"), { textContent: sentence })),
  );
  timer = setTimeout(() => toast.replaceChildren(), (kind ? 8_000 : 3_000) + 45 * sentences.join("").length);
}

export function tellOnNextPage(sentences) {
  sessionStorage.setItem(KEPT, JSON.stringify(sentences));
}

if (sessionStorage.getItem(KEPT)) {
  tell(JSON.parse(sessionStorage.getItem(KEPT)));
  sessionStorage.removeItem(KEPT);
}
// A tap on the message ends there. Closing it as the finger lands would let the tap through.
toast.addEventListener("click", () => toast.replaceChildren());
document.addEventListener("pointerdown", ({ target }) => toast.contains(target) || toast.replaceChildren());
