// An answer to "what if" never outlives its question, or the fight that it was about.

import { preview } from "../shared/previews.js";

const answered = (form) => form.querySelector(".preview:is([aria-busy], :has(*))");
const askAgain = (form, delay) => answered(form) && preview(form, form.getAttribute("action"), delay);
const settings = document.getElementById("what-if");

settings.addEventListener("input", () => askAgain(settings, 400));
new MutationObserver(() => document.querySelectorAll("form[id^=what-if]").forEach((form) => askAgain(form))).observe(
  document.getElementById("as-of"),
  { attributeFilter: ["data-head"] },
);
