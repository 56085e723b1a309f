// Modules run after the page is parsed, and most browsers paint before that: a button would show before it works.

document.documentElement.classList.add("loading");
addEventListener("DOMContentLoaded", () => document.documentElement.classList.remove("loading"));
