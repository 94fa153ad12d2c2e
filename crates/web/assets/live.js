// Keeps a screen current from the server's stream, and says so when it cannot.

import { OutOfStep, morphChildren, parse } from "./morph.js";

/** The server beats every ten seconds, so this much silence is a dead line. */
const SILENCE = 25_000;
/** How long a tap's result may take to show before the line is doubted. */
const PATIENCE = 2_000;
const RETRY = 1_000;

const live = document.getElementById("live");
/** @type {EventSource | undefined} */
let source;
let timer = 0;
let lastPatch = 0;

/** @param {string} text */
export function showConnection(text) {
  const status = document.getElementById("connection");
  if (status && status.textContent !== text) status.textContent = text;
}

/** @param {string} patch */
function apply(patch) {
  const known = new Set(live.querySelectorAll(".entry"));
  const hadFocus = live.contains(document.activeElement);
  morphChildren(live, parse(patch));
  const news = [...live.querySelectorAll(".entry")].filter((entry) => !known.has(entry));
  // After a restart every entry is new, and reading them all out would help nobody.
  const told = news.slice(0, 3).reverse().flatMap((entry) => [...entry.querySelectorAll(".said")]);
  if (told.length > 0) {
    const said = Object.assign(document.createElement("p"), { textContent: told.map((line) => line.textContent).join(" ") });
    document.getElementById("announcer").replaceChildren(said);
  }
  live.dispatchEvent(new CustomEvent("patched", { bubbles: true, detail: { hadFocus } }));
}

/**
 * @param {() => void} next
 * @param {number} delay
 */
function schedule(next, delay) {
  clearTimeout(timer);
  timer = setTimeout(next, delay);
}

async function lost() {
  source?.close();
  delete live.dataset.connected;
  showConnection("Connection lost. Trying again…");
  schedule(connect, RETRY);
  // A stream cannot say why it failed, but a page can.
  const reply = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (reply?.status === 401) location.reload();
}

/** Starts afresh: a new stream's first event is the whole screen. */
export function connect() {
  source?.close();
  clearTimeout(timer);
  // Browsers allow few connections to one host, so a tab out of sight gives its own up.
  if (!live || document.hidden) return;
  source = new EventSource(live.dataset.stream);
  schedule(lost, SILENCE);
  source.addEventListener("error", lost);
  source.addEventListener("beat", () => schedule(lost, SILENCE));
  source.addEventListener("message", ({ data }) => {
    schedule(lost, SILENCE);
    showConnection("");
    lastPatch = performance.now();
    live.dataset.connected = "";
    try {
      apply(data);
    } catch (error) {
      if (!(error instanceof OutOfStep)) throw error;
      connect();
    }
  });
}

/**
 * A tap has been saved, so its result must arrive; if it does not, the line died unnoticed.
 * @param {number} sent
 */
export function expectPatch(sent) {
  setTimeout(() => lastPatch < sent && connect(), PATIENCE);
}

if (live) {
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pagehide", () => source?.close());
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}
