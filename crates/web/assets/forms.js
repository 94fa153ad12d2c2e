// Forms: the dialog that they open in, their live previews, and what is remembered of them.

import { morphChildren, parse } from "./morph.js";

/** Typing pauses for about this long between words. */
const PREVIEW_DELAY = 80;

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

/** The GM's switch, and whether this player rolls real dice. */
export const habits = { secret: false, realDice: false, ...kept("habits") };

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

/** Puts back what the server's drawing cannot know. */
export function dress() {
  document.body.classList.toggle("in-secret", habits.secret && document.querySelector("[name=secret]") !== null);
  for (const box of document.querySelectorAll("[name=secret]")) box.checked = habits.secret;
  for (const pad of document.querySelectorAll(".pad")) pad.open = habits.realDice;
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
 * Shows a page's leaf in the dialog. Opening the same one again keeps what was typed.
 * @param {string} address
 */
export async function openDialog(address = shownAddress) {
  const reply = await fetch(address);
  if (!reply.ok) throw await reply.json();
  const leaf = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("leaf");
  if (dialog.open && address === shownAddress) {
    morphChildren(dialog.firstElementChild, leaf);
  } else {
    dialog.replaceChildren(leaf);
    if (!dialog.open) dialog.showModal();
    leaf.querySelector("h1").focus();
    dialog.scrollTop = 0;
  }
  shownAddress = address;
  dress();
  dialog.querySelectorAll("form[data-preview=at-once]").forEach(preview);
}

/** Opens the form that a refresh or a sleeping phone interrupted, as it was left. */
async function resumeDraft() {
  const draft = kept("draft");
  if (draft?.page !== location.pathname) return;
  await openDialog(draft.address);
  const [form, answers] = [dialog.querySelector("form[data-preview]"), new URLSearchParams(draft.answers)];
  for (const field of form.querySelectorAll("[name^='f.'], [name=version]")) {
    if (field.matches("[type=radio], [type=checkbox]")) field.checked = answers.getAll(field.name).includes(field.value);
    else field.value = answers.get(field.name) ?? field.value;
  }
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
  if (target.name === "secret") kept("habits", Object.assign(habits, { secret: target.checked }));
  if (form && !target.closest(".pad")) {
    if (dialog.open) kept("draft", { page: location.pathname, address: shownAddress, answers: String(contents(form)) });
    form.querySelector(".problem").replaceChildren();
    preview(form);
  }
  dress();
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
