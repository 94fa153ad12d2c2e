// Shows a new spell's odds as its form is filled in. The server works them out.
const form = /** @type {HTMLFormElement} */ (document.getElementById("builder"));
const forecast = /** @type {HTMLElement} */ (document.getElementById("forecast"));
const PAUSE_MS = 200;
let latest = 0;

/** @param {number} turn */
async function refresh(turn) {
  if (turn !== latest) return;
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  const response = await fetch(form.dataset.forecast, { method: "POST", body }).catch(() => null);
  const markup = response?.ok ? await response.text() : "<p>The odds cannot be fetched just now.</p>";
  if (turn === latest) forecast.innerHTML = markup;
}

form.addEventListener("input", (event) => {
  // Redrawing would untick the box that agrees to an overwrite.
  if (!forecast.contains(/** @type {Node} */ (event.target))) setTimeout(refresh, PAUSE_MS, ++latest);
});
