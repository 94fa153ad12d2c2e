// Keeps a screen current, and says so when it cannot. It listens to a stream if one gets through, and otherwise asks.

import { OutOfStep, morphChildren, parse } from "./morph.js";

/** The server beats every ten seconds, so this much silence is a dead line. */
const SILENCE = 25_000;
/** A stream whose first beat takes longer is being held back on the way. */
const FIRST_BEAT = 1_000;
/** How long a tap's result may take to show before the line is doubted. */
const PATIENCE = 2_000;
const RETRY = 1_000;
/** Between questions from a window that the server has no line for. */
const PAUSE = 500;

const live = document.getElementById("live");
/** A window that has news nudges those that are pausing. */
const windows = new BroadcastChannel("live");
/** Aborted to end the stream or the asking. */
let line = new AbortController();
let timer = 0;
let lastPatch = 0;
let nudge = () => {};

/** A number that this browser's windows share, by which the server keeps them from using up its connections. */
function browser() {
  try {
    return (localStorage.browser ??= crypto.getRandomValues(new Uint32Array(1))[0]);
  } catch {
    return 0;
  }
}

/**
 * @param {string} path
 * @returns {URL}
 */
function address(path) {
  const url = Object.assign(new URL(live.dataset.stream, location.href), { pathname: path });
  url.searchParams.set("browser", browser());
  return url;
}

/** @param {string} text */
export function showConnection(text) {
  const status = document.getElementById("connection");
  if (status && status.textContent !== text) status.textContent = text;
}

/** @param {string} patch */
function apply(patch) {
  showConnection("");
  lastPatch = performance.now();
  live.dataset.connected = "";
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

/** @returns {AbortSignal} For the next line. */
function hangUp() {
  line.abort();
  clearTimeout(timer);
  line = new AbortController();
  return line.signal;
}

function lost(why = "Connection lost. Trying again…") {
  hangUp();
  delete live.dataset.connected;
  showConnection(why);
  schedule(connect, RETRY);
}

/** Asks for each change in turn. A whole reply gets through any proxy and, unlike a stream, can say why it failed. */
async function ask() {
  const signal = hangUp();
  const url = address("/changes");
  while (!signal.aborted) {
    schedule(lost, SILENCE);
    const reply = await fetch(url, { signal }).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (signal.aborted) return;
    // The tap in hand may be what replaced this browser's token, and its reply brings the new one.
    if (reply?.status === 401) return document.body.matches(".sending") ? lost() : location.reload();
    if (!answer) return lost();
    if (!reply.ok) return lost(answer.message?.replaceAll("`", "").replace(/^./, (first) => first.toUpperCase()));
    url.searchParams.set("shown", answer.version);
    if (answer.screen !== null) apply(answer.screen);
    if (!answer.waited) await new Promise((done) => setTimeout((nudge = done), PAUSE));
    else if (answer.screen !== null) windows.postMessage("");
  }
}

/** Starts afresh: a new stream's first event is the whole screen. */
export function connect() {
  const signal = hangUp();
  if (!live || document.hidden) return;
  const source = new EventSource(address("/events"));
  signal.addEventListener("abort", () => source.close());
  schedule(ask, FIRST_BEAT);
  source.addEventListener("error", ask);
  source.addEventListener("beat", () => schedule(lost, SILENCE));
  source.addEventListener("message", ({ data }) => {
    windows.postMessage("");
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
  nudge();
  setTimeout(() => lastPatch < sent && connect(), PATIENCE);
}

if (live) {
  windows.addEventListener("message", () => nudge());
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => lost());
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}
