// The bestiary's dialog: its search, and each creature's danger for the number typed.

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("œ", "oe");

document.addEventListener("input", ({ target }) => {
  if (target.id === "bestiary-search") {
    const wanted = folded(target.value).split(/[\s'’-]+/).map((word) => word.replace(/(...)[sx]$/, "$1"));
    for (const row of document.querySelectorAll("#bestiary > [data-words]")) {
      row.hidden = !wanted.every((word) => row.dataset.words.includes(word));
    }
  } else if (target.matches("#bestiary [name=count]") && /^[1-9]\d?$/.test(target.value)) {
    const band = target.closest("li").querySelector(".band");
    band?.querySelector("[data-band]").replaceChildren(target.value);
    band?.querySelector("lab-badge").setAttribute("count", target.value);
  }
});
