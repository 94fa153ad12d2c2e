// Sends taps. Each has its own key and is retried with it, so none is lost and none is done twice.

import { contents, dialog, dress, habits, kept, openDialog, refresh } from "./forms.js";
import { connect, expectPatch, showConnection } from "./live.js";
import { clearedForSecrecy } from "./secret.js";

/** @typedef {{ message: string, field?: string | null, waivable?: boolean }} Refusal */

/** The second half of a double tap must not land on the next step's button. */
const DOUBLE_TAP = 350;
const TIMEOUT = 8_000;
const RETRY = 1_000;
const GLANCE = 50;
/** After this long the table has moved on, and a tap that arrived would be a surprise. */
const GIVE_UP = 60_000;

let isSending = false;
/** When this screen last sent a step, whose result it should then bring into view. */
let followUntil = 0;
let deafUntil = 0;

/** @param {number} time */
const pause = (time) => new Promise((done) => setTimeout(done, time));

/** `randomUUID` is missing over plain HTTP, which is what phones get. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {string} label
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
function button(label, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: label, onclick });
}

/**
 * Takes away something that floats over the page, and lets no second tap through to what lay beneath.
 * @param {() => void} remove
 */
function uncover(remove) {
  deafUntil = performance.now() + DOUBLE_TAP;
  remove();
}

const toast = Object.assign(document.createElement("div"), { className: "problem toast" });
toast.setAttribute("role", "alert");

/**
 * @param {Refusal} refusal
 * @param {HTMLFormElement} [form]
 * @param {() => void} [waive]
 */
function refuse({ message, field, waivable }, form, waive) {
  const own = form?.isConnected ? form.querySelector(".problem") : null;
  const box = own ?? (dialog.open ? dialog : document.querySelector("main")).appendChild(toast);
  const text = message.replaceAll("`", "").replace(/^./, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&.");
  box.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
  if (waivable && waive) box.append(button("Do it anyway", waive));
  if (!own) box.append(button("Dismiss", () => uncover(() => toast.replaceChildren())));
  const input = own && field && form.querySelector(`[name="f.${CSS.escape(field)}"]`);
  if (input) {
    input.closest("details")?.setAttribute("open", "");
    input.setAttribute("aria-invalid", "true");
    input.focus();
  }
}

/**
 * @param {string} address
 * @param {URLSearchParams} body
 * @returns {Promise<{ status: number, answer: Refusal & { go?: string } }>}
 */
async function deliver(address, body) {
  for (const start = Date.now(); Date.now() - start < GIVE_UP; await pause(RETRY)) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), TIMEOUT);
    try {
      const reply = await fetch(address, { method: "POST", body, headers: { accept: "application/json" }, signal: stop.signal });
      if (reply.status !== 429) return { status: reply.status, answer: await reply.json() };
    } catch {
      showConnection("Connection lost. Your tap is waiting to be sent…");
    }
  }
  return { status: 0, answer: { message: "the table cannot be reached; when it is back, check the log before you try again" } };
}

/**
 * @param {HTMLFormElement} form
 * @param {string} address
 * @param {URLSearchParams} body
 */
async function send(form, address, body) {
  const sent = performance.now();
  const rested = pause(DOUBLE_TAP);
  const newest = document.querySelector(".log .entry");
  isSending = true;
  document.body.classList.add("sending");
  toast.replaceChildren();
  followUntil = body.has("character") || body.has("entry") ? sent + TIMEOUT : 0;
  const { status, answer } = await deliver(address, body);
  if (status === 200) {
    showConnection("");
    kept("draft", null);
    if (answer.go) location.assign(answer.go);
    else if (!document.getElementById("live")) location.assign("/");
    else dialog.close();
    expectPatch(sent);
    if (!document.querySelector(".stage") && !body.has("character")) flash(newest);
  } else {
    followUntil = 0;
    refuse(answer, form, () => isSending || send(form, address, new URLSearchParams([...body, ["waive", "yes"]])));
    if (status === 401) location.reload();
    if (status === 409) connect();
    if (status === 409 && form.matches("[data-preview]")) await refresh(form).catch(() => {});
  }
  await rested;
  isSending = false;
  document.body.classList.remove("sending");
}

/**
 * The log may be out of sight, so the result of a tap on the table is shown where the thumb is.
 * @param {Element | null} before The log's newest entry when the tap was sent.
 */
async function flash(before) {
  const newest = () => document.querySelector(".log .entry");
  for (const start = Date.now(); newest() === before && Date.now() - start < TIMEOUT; ) await pause(GLANCE);
  const entry = newest();
  const top = entry?.getBoundingClientRect().top ?? 0;
  if (entry === before || (top >= 0 && top < innerHeight)) return;
  const copy = Object.assign(document.createElement("div"), { className: "card flash", ariaHidden: "true" });
  copy.append(...[...entry.querySelectorAll(".line")].slice(0, 4).map((line) => line.cloneNode(true)));
  copy.onclick = () => uncover(() => copy.remove());
  copy.onanimationend = ({ target }) => target === copy && copy.remove();
  setTimeout(() => copy.remove(), TIMEOUT);
  document.querySelector(".flash")?.remove();
  document.querySelector("main").append(copy);
}

/** @param {string} address */
function show(address) {
  openDialog(address).catch((error) => refuse(error instanceof Error ? { message: "the table cannot be reached" } : error));
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  if (isSending || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  if (form.dataset.real && habits.realDice) return show(form.dataset.real);
  const body = contents(form, event.submitter);
  if (body.has("key")) body.set("key", newKey());
  isSending = true;
  const isCleared = !body.has("version") || (await clearedForSecrecy(form, body));
  isSending = false;
  if (!isCleared) return;
  // The form's `action` property is shadowed by its field of that name.
  send(form, form.getAttribute("action") ?? location.href, body);
});

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = target.closest("a[data-dialog]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(link.getAttribute("href"));
  } else if (dialog.open && (target.closest("[data-close]") || (target === dialog && !kept("draft")))) {
    event.preventDefault();
    uncover(() => dialog.close());
  }
});

document.addEventListener(
  "click",
  (event) => {
    // Only the second of a run of clicks is a double tap's; a key, or a tap somewhere else, counts from 1 again.
    if (event.detail < 2 || performance.now() > deafUntil) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/** Brings the result and the next step into view, and puts the keyboard on it. */
function follow() {
  const stage = document.getElementById("stage");
  if (!stage || dialog.open) return;
  const next = stage.querySelector("[data-first], :scope > .primary, .again .casts") ?? stage;
  next.focus({ preventScroll: true });
  const { top } = stage.getBoundingClientRect();
  // A stage that is already near the top stays put, so that the next button stays under the thumb.
  if (top < 0 || top > innerHeight / 3) stage.scrollIntoView();
  next.scrollIntoView({ block: "nearest" });
}

document.addEventListener("patched", ({ detail }) => {
  dress();
  if (performance.now() < followUntil) {
    followUntil = 0;
    const isUndoing = document.activeElement?.closest(".undo");
    if (dialog.open) dialog.addEventListener("close", follow, { once: true });
    else if (!isUndoing) follow();
  } else if (detail.hadFocus && document.activeElement === document.body) {
    document.querySelector("#live [data-first], #stage")?.focus({ preventScroll: true });
  }
});
