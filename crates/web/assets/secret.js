// The GM's Secret switch. The server keeps it, so that every tab and device agrees.

const RETRY = 1_000;

const switches = () => /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[name=secret]"));

/** @returns {boolean | undefined} Nothing, on a page that is not live. */
const asServed = () => document.getElementById("secrecy")?.hasAttribute("data-on");

let isOn = asServed() ?? switches()[0]?.defaultChecked ?? false;
/** @type {Promise<void> | null} While a flip is on its way, the server's word is out of date. */
let saving = null;

/** Sets every switch on the page. */
export function showSecret() {
  document.body.classList.toggle("in-secret", isOn && switches().length > 0);
  for (const box of switches()) box.checked = isOn;
}

/** Sends the switch until the server has it as it now stands. */
async function save() {
  for (let saved; saved !== isOn; ) {
    const on = isOn;
    const body = new URLSearchParams({ on: String(on) });
    const reply = await fetch("/secret", { method: "POST", body, keepalive: true }).catch(() => null);
    if (reply && reply.status !== 429 && reply.status < 502) saved = on;
    else await new Promise((done) => setTimeout(done, RETRY));
  }
  saving = null;
}

/**
 * Marks a deed as secret while the switch is on. If players would notice it and its form has not said so, the GM is asked.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} deed
 * @returns {Promise<boolean>} Whether to send it.
 */
export async function clearedForSecrecy(form, deed) {
  if (isOn) deed.set("secret", "yes");
  else await saving;
  if (!deed.has("secret") || !deed.has("action")) return true;
  const asked = fetch("/secret/warning", { method: "POST", body: deed });
  /** @type {string | null} */
  const warning = await asked.then((reply) => (reply.ok ? reply.json() : null)).catch(() => null);
  return !warning || form.textContent.includes(warning) || confirm(`${warning} Go ahead?`);
}

// These capture, so that the switch has moved before any other listener reads it.
document.addEventListener(
  "input",
  ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.name === "secret")) return;
    isOn = target.checked;
    saving ??= save();
  },
  true,
);

document.addEventListener(
  "patched",
  () => {
    if (!saving) isOn = asServed() ?? isOn;
  },
  true,
);
