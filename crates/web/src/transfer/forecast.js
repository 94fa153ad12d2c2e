// Shows what a form would do as it is filled in: a new spell's odds, or an import's changes. The server works it out.
const form = /** @type {HTMLFormElement} */ (document.querySelector("form[data-forecast]"));
const forecast = /** @type {HTMLElement} */ (document.getElementById("forecast"));
const PAUSE_MS = 200;
let latest = 0;

/** @param {number} turn */
async function refresh(turn) {
  if (turn !== latest) return;
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  const response = await fetch(form.dataset.forecast, { method: "POST", body }).catch(() => null);
  const markup = response?.ok ? await response.text() : "<p>What this would do cannot be fetched just now.</p>";
  if (turn === latest) forecast.innerHTML = markup;
}

form.addEventListener("input", (event) => {
  // Redrawing would untick the box that agrees to an overwrite.
  if (forecast.contains(/** @type {Node} */ (event.target))) return;
  // That box was for other answers, and these may overwrite nothing.
  forecast.querySelector(".consent input")?.setAttribute("disabled", "");
  setTimeout(refresh, PAUSE_MS, ++latest);
});

// A double click sends the form once.
form.addEventListener("click", (event) => {
  if (event.detail > 1 && /** @type {Element} */ (event.target).closest("button.primary")) event.preventDefault();
});
