// Forms: the dialog that they open in, their live previews, and what is remembered of them.

import { morphChildren, parse } from "./morph.js";
import { showSecret } from "./secret.js";

/** Typing pauses for about this long between words. */
const PREVIEW_DELAY = 80;
const TICKED = "[type=radio], [type=checkbox]";

/** @typedef {{ name: string, value: string, checked?: boolean }} Change */

/**
 * What this tab remembers across a refresh. A browser that forbids storage just forgets.
 * @param {string} name
 * @param {unknown} [value] Stored if given.
 * @returns {any}
 */
export function kept(name, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(name, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return value;
  }
}

/** Whether this player rolls real dice. */
export const habits = { realDice: false, ...kept("habits") };

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 * @returns {URLSearchParams}
 */
export function contents(form, button) {
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  if (button instanceof HTMLButtonElement && button.name) body.set(button.name, button.value);
  return body;
}

/**
 * Whether someone has changed a control from how the server drew it.
 * @param {Element} control
 * @returns {boolean}
 */
function isChanged(control) {
  if (control instanceof HTMLSelectElement) {
    return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
  }
  const input = /** @type {HTMLInputElement} */ (control);
  return input.matches(TICKED) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;
}

/**
 * Shows whether a pad's dice will be used, and asks about a Triumph or a Despair only when there is one.
 * @param {HTMLDetailsElement} pad
 */
function dressPad(pad) {
  pad.open = habits.realDice;
  // Dice that are out of sight must not be sent.
  for (const input of pad.open ? [] : pad.querySelectorAll("input")) {
    if (input.matches(TICKED)) input.checked = false;
    else input.value = input.defaultValue;
  }
  const question = pad.querySelector(".counted");
  if (!question) return;
  question.hidden = question.disabled = ![...pad.querySelectorAll("[data-twofold]")].some((count) => Number(count.value) > 0);
  for (const answer of question.querySelectorAll("input")) answer.required = true;
}

/**
 * @param {HTMLButtonElement} chip
 * @returns {{ input: HTMLInputElement, list: string, entry: string }} The list and the chip's name, each between commas.
 */
function listOf(chip) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(chip.dataset.adds));
  const enclosed = (/** @type {string} */ text) => ["", ...text.split(",").map((part) => part.trim()).filter(Boolean), ""].join(", ");
  return { input, list: enclosed(input.value), entry: enclosed(chip.value) };
}

/** Puts back what the server's drawing cannot know. */
export function dress() {
  showSecret();
  document.querySelectorAll(".pad").forEach(dressPad);
  for (const note of document.querySelectorAll(".entered")) {
    note.hidden = ![...note.closest("form").querySelectorAll(".pad input:not([name=counted])")].some(isChanged);
  }
  for (const chip of document.querySelectorAll("[data-adds]")) {
    const { list, entry } = listOf(chip);
    chip.setAttribute("aria-pressed", String(list.includes(entry)));
  }
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = part.closest("form").querySelector("select").value !== part.dataset.when;
  }
}

/** @type {AbortController | undefined} */
let previewing;

/** @param {HTMLFormElement} form */
async function preview(form) {
  previewing?.abort();
  const { signal } = (previewing = new AbortController());
  const [box, odds] = [form.querySelector(".preview"), form.querySelector(".submit .odds")];
  box.ariaBusy = "true";
  await new Promise((done) => setTimeout(done, PREVIEW_DELAY));
  const fetched = fetch("/preview", { method: "POST", body: contents(form), signal });
  const html = await fetched.then((reply) => (reply.ok ? reply.text() : "")).catch(() => "");
  if (signal.aborted) return;
  morphChildren(box, parse(html));
  box.ariaBusy = "false";
  odds.textContent = box.querySelector(".forecast strong")?.textContent ?? "";
  dress();
}

export const dialog = document.body.appendChild(document.createElement("dialog"));
dialog.setAttribute("aria-labelledby", "leaf-title");
let shownAddress = "";

/**
 * What someone has changed in a form. Whatever they left alone must follow the table, or it would overwrite it.
 * @param {HTMLFormElement} form
 * @returns {Change[]}
 */
function changesIn(form) {
  const changed = [...form.querySelectorAll("[name^='f.']")].filter(isChanged);
  return changed.map((control) => ({ name: control.name, value: control.value, checked: control.checked }));
}

/**
 * @param {HTMLFormElement} form
 * @param {Change[]} changes
 */
function redo(form, changes) {
  for (const { name, value, checked } of changes) {
    for (const control of form.querySelectorAll(`[name="${CSS.escape(name)}"]`)) {
      if (!control.matches(TICKED)) control.value = value;
      else if (control.value === value) control.checked = checked;
    }
  }
}

/** @param {HTMLFormElement} form */
function keepDraft(form) {
  const version = form.querySelector("[name=version]").value;
  if (dialog.contains(form)) kept("draft", { page: location.pathname, address: shownAddress, version, changes: changesIn(form) });
}

/**
 * @param {string} address
 * @returns {Promise<HTMLElement>}
 */
async function fetchLeaf(address) {
  const reply = await fetch(address);
  if (!reply.ok) throw await reply.json();
  return new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("leaf");
}

/**
 * Shows a page's leaf in the dialog.
 * @param {string} address
 */
export async function openDialog(address) {
  const leaf = await fetchLeaf(address);
  if (dialog.open && address === shownAddress) return;
  dialog.replaceChildren(leaf);
  if (!dialog.open) dialog.showModal();
  leaf.querySelector("h1").focus();
  dialog.scrollTop = 0;
  shownAddress = address;
  dress();
  dialog.querySelectorAll("form[data-preview=at-once]").forEach(preview);
}

/**
 * Brings a form that the table has overtaken up to date, keeping only what was changed in it.
 * @param {HTMLFormElement} form
 */
export async function refresh(form) {
  const leaf = await fetchLeaf(dialog.contains(form) ? shownAddress : location.href);
  const changes = changesIn(form);
  const fresh = leaf.querySelector("form[data-preview]");
  fresh.querySelector(".problem").replaceWith(form.querySelector(".problem"));
  fresh.querySelector(".more")?.toggleAttribute("open", form.querySelector(".more[open]") !== null);
  form.replaceWith(fresh);
  redo(fresh, changes);
  keepDraft(fresh);
  fresh.querySelector(".submit").focus({ preventScroll: true });
  dress();
  preview(fresh);
}

/** Opens the form that a refresh or a sleeping phone interrupted, as it was left. */
async function resumeDraft() {
  const draft = kept("draft");
  if (draft?.page !== location.pathname) return;
  await openDialog(draft.address);
  const form = dialog.querySelector("form[data-preview]");
  redo(form, draft.changes);
  // The changes were made to that version, so whatever has happened since is told before they are saved.
  form.querySelector("[name=version]").value = draft.version;
  dress();
  preview(form);
}

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  kept("draft", null);
  dialog.replaceChildren();
});

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-preview]");
  target.removeAttribute("aria-invalid");
  if (form && !target.closest(".pad")) {
    keepDraft(form);
    form.querySelector(".problem").replaceChildren();
    preview(form);
  }
  dress();
});

// Enter would press the form's first button, which rolls for a pad whose counters are all 0.
document.addEventListener("keydown", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (event.key !== "Enter" || !input.matches(".pad input")) return;
  event.preventDefault();
  input.form.requestSubmit(input.closest(".pad").querySelector(".use-dice"));
});

// A browser will not show its message about a field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const nudge = target.closest("[data-nudge]");
  if (target.matches(".pad > summary")) {
    event.preventDefault();
    kept("habits", Object.assign(habits, { realDice: !habits.realDice }));
    dress();
    target.parentElement.scrollIntoView({ block: "nearest" });
  } else if (target.matches("[data-adds]")) {
    const { input, list, entry } = listOf(target);
    input.value = (list.includes(entry) ? list.replace(entry, ", ") : list + entry.slice(2)).slice(2, -2);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (nudge) {
    const select = nudge.parentElement.querySelector("select");
    select.selectedIndex = Math.max(0, Math.min(select.length - 1, select.selectedIndex + Number(nudge.dataset.nudge)));
    dress();
  } else if (target.matches(".faces input") && event.detail > 0) {
    // The last die's face sends the roll. Arrow keys also click, and must be free to pass over faces.
    const pad = target.closest(".pad");
    const isWhole = [...pad.querySelectorAll(".faces")].every((die) => die.querySelector(":checked"));
    if (isWhole) target.form.requestSubmit(pad.querySelector(".use-dice"));
  }
});

dress();
document.querySelectorAll("form[data-preview=at-once]").forEach(preview);
resumeDraft().catch(() => kept("draft", null));
