// Redraws the answer as the form changes, and keeps the question in the address.
// Without this the form still works, by its button.

const PAUSE_MS = 60;
/** Safari throws at a page's 100th change of address in 30 seconds. So a few go at once, and the rest in turn. */
const ADDRESSES_AT_ONCE = 20;
const ADDRESS_PAUSE_MS = 400;
const form = /** @type {HTMLFormElement | null} */ (document.getElementById("lab"));
let asking = new AbortController();
let timer = 0;
let addressTimer = 0;
let addressFreeAt = -Infinity;

/** @param {(name: string) => boolean} keep */
function address(keep) {
  const filled = [...new FormData(form)].filter(([name, value]) => value !== "" && keep(name));
  return `${location.pathname}?${new URLSearchParams(filled)}`;
}

/** @param {string} wanted */
function showAddress(wanted) {
  clearTimeout(addressTimer);
  const wait = addressFreeAt - performance.now();
  if (wait > 0) {
    addressTimer = setTimeout(showAddress, wait, wanted);
    return;
  }
  addressFreeAt = Math.max(addressFreeAt, performance.now() - ADDRESSES_AT_ONCE * ADDRESS_PAUSE_MS) + ADDRESS_PAUSE_MS;
  history.replaceState(null, "", wanted);
}

/** @param {string} message */
function complain(message) {
  const problem = Object.assign(document.createElement("p"), { className: "problem", textContent: message });
  document.getElementById("answer").replaceChildren(problem);
}

/**
 * Takes the parts that change from a fresh copy of the page, leaving what is being typed alone.
 * @param {Document} page
 */
function adopt(page) {
  for (const part of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(part.id);
    if (!(form.contains(old) && old.contains(document.activeElement))) old.replaceChildren(...part.childNodes);
  }
  for (const control of page.querySelectorAll("[aria-invalid]")) {
    document.getElementById(control.id)?.setAttribute("aria-invalid", control.getAttribute("aria-invalid"));
  }
}

async function redraw() {
  clearTimeout(timer);
  asking.abort();
  const { signal } = (asking = new AbortController());
  const [answer, wanted] = [document.getElementById("answer"), address(() => true)];
  answer.ariaBusy = "true";
  try {
    const response = await fetch(wanted, { signal });
    if (response.ok) {
      adopt(new DOMParser().parseFromString(await response.text(), "text/html"));
      showAddress(wanted);
    } else if (response.status === 414 || response.status === 431) {
      complain("This is too long for a link. Compare it in the terminal, with `spellwright compare --against FILE`.");
    } else {
      complain((await response.json()).message);
    }
  } catch {
    if (signal.aborted) return;
    complain("The table cannot be reached. Check that Spellwright is still running, and try again.");
  }
  answer.ariaBusy = "false";
  document.getElementById("said")?.replaceChildren(answer.querySelector("p")?.textContent ?? "");
}

form?.addEventListener("input", (event) => {
  const control = /** @type {HTMLInputElement} */ (event.target);
  if (control.id === "ask") {
    // Another question has other inputs.
    location.assign(address((name) => ["ask", "base", "variant"].includes(name)));
    return;
  }
  if (control.id === "add-rule" && control.value) {
    // It goes first, since a line after a [heading] would belong to that heading.
    const editor = /** @type {HTMLTextAreaElement} */ (document.getElementById("variant"));
    const line = control.value;
    [editor.value, control.value] = [`${line}\n${editor.value}`, ""];
    editor.focus();
    editor.setSelectionRange(line.lastIndexOf(" ") + 1, line.length);
  }
  clearTimeout(timer);
  timer = setTimeout(redraw, PAUSE_MS);
});

// A page that Back has kept in memory may show another question's inputs, or rules that the table has since left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

form?.addEventListener("submit", async (event) => {
  if (event.submitter?.id === "send") return;
  event.preventDefault();
  await redraw();
  document.getElementById("answer").scrollIntoView({ block: "nearest" });
});
