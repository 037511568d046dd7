// @ts-check
"use strict";

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
const likely = /** @type {HTMLInputElement} */ (document.getElementById("likely"));
const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
const sections = [...document.querySelectorAll("details")];

/** @returns {void} */
function applyFilters() {
  const kind = new FormData(filters).get("kind");
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const section of sections) {
    let shown = 0;
    for (const item of section.querySelectorAll("li")) {
      const text = [...item.querySelectorAll("p")].map((line) => line.textContent).join(" ").toLowerCase();
      item.hidden = !wanted.every((word) => text.includes(word)) || (likely.checked && !item.classList.contains("likely"));
      shown += item.hidden ? 0 : 1;
    }
    section.hidden = shown === 0 || (Boolean(kind) && section.dataset.kind !== kind);
    section.open = wanted.length > 0 || "kind" in section.dataset;
    /** @type {HTMLElement} */ (section.querySelector(".count")).textContent = String(shown);
  }
  nothing.hidden = sections.some((section) => !section.hidden);
}

// Where scripts are forbidden, the page is whole without its filters.
filters.hidden = sections.length === 0;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
