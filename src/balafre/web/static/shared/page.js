// What every page has: forms, dialogs, menus, and the viewer's language and theme.

import "./filling.js";
import "./forms.js";

const root = document.documentElement;

function remember(name, value) {
  document.cookie = `balafre_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest("summary")?.parentElement);
  const language = target.closest("[data-language]")?.dataset.language;
  if (language) {
    remember("lang", language);
    location.reload();
  }
  if (target.closest("[data-theme-switch]")) {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    remember("theme", (root.dataset.theme = dark ? "light" : "dark"));
  }
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
