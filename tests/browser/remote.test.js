// Screens follow the game through any proxy, in any number of windows, and say so when the campaign has gone.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { DESKTOP, PHONE, assertAccessible, connected, startTable } from "./harness.js";
import { startRemoteTable } from "./nginx.js";
import { begin, logged, rested, tap } from "./play.js";

const REMOTE = { ...PHONE, ignoreHTTPSErrors: true };

/** Plays a little, and gives the paths by which the player's screen was kept current after its first drawing. */
async function playThrough(table) {
  const gm = await table.gm(REMOTE);
  const ann = await table.player("Ann", "Gothel", REMOTE);
  const asked = new Set();
  ann.on("request", (request) => asked.add(new URL(request.url()).pathname));
  await begin(ann, "Wyrd-Summoning-Token");
  await rested(ann);
  await tap(ann, "Roll 2d10");
  await logged("Gothel rolls", ann, gm);
  table.run("table", "say", "--text", "Thunder rolls");
  await logged("Thunder rolls", ann, gm);
  assert.equal(await ann.locator("#connection").textContent(), "");
  return { gm, ann, asked };
}

test("the manual's recipe carries play, a large upload and its download", async (t) => {
  const table = await startRemoteTable(t);
  const { gm, asked } = await playThrough(table);
  assert.ok(!asked.has("/changes"), "the stream gets through");
  assert.ok((await gm.context().cookies()).every((cookie) => cookie.secure));

  await gm.goto(`${table.origin}/files`);
  const [download] = await Promise.all([gm.waitForEvent("download"), tap(gm, "Download: The whole campaign")]);
  const exported = Buffer.concat(await (await download.createReadStream()).toArray());
  assert.equal(String(exported), table.run("export", "-"));
  const buffer = Buffer.concat([exported, Buffer.alloc(25_000_000, " ")]);
  await gm.getByLabel("File", { exact: true }).setInputFiles({ name: "all.json", mimeType: "application/json", buffer });
  await tap(gm, "See what it would change");
  await gm.getByRole("heading", { name: "The campaign in all.json" }).waitFor();
});

const HOLDING_BACK = {
  "whole streams": "gzip on; gzip_types *; gzip_proxied any;",
  "whatever does not fill a buffer": "",
};
for (const [what, more] of Object.entries(HOLDING_BACK)) {
  test(`screens follow the game behind a proxy that holds back ${what}`, async (t) => {
    const table = await startRemoteTable(t, `proxy_ignore_headers X-Accel-Buffering; ${more}`);
    const { ann, asked } = await playThrough(table);
    assert.ok(asked.has("/changes"), "the stream is held back");

    const proxied = { origin: table.origin, gmLink: table.gmLink };
    await table.stop();
    await ann.getByText("Connection lost").waitFor();
    Object.assign(await table.start(), proxied);
    await table.act(null, "say", { text: "Dawn breaks" });
    await logged("Dawn breaks", ann);
    await ann.getByText("Connection lost").waitFor({ state: "hidden" });
  });
}

test("eight windows of one browser all follow the game, and each can tap", async (t) => {
  const table = await startTable(t);
  const windows = [await table.gm(DESKTOP)];
  while (windows.length < 8) windows.push(await windows[0].context().newPage());
  for (const window of windows) {
    await window.goto(`${table.origin}/sheet/1`);
    await connected(window);
    assert.equal(await window.evaluate(() => document.hidden), false);
  }
  await begin(windows[7], "Wyrd-Summoning-Token");
  await tap(windows[0], "Roll 2d10");
  await logged("Gothel rolls", ...windows);

  await Promise.all(windows.splice(0, 3).map((window) => window.close()));
  await table.act(null, "say", { text: "Thunder rolls" });
  await logged("Thunder rolls", ...windows);
});

test("every screen says when the file has gone, and plays on when it is back", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  const [here, there] = ["campaign", "elsewhere"].map((name) => join(table.folder, name));
  renameSync(here, there);
  const banner = ann.locator("#connection", { hasText: "The campaign file has been moved" });
  await banner.waitFor();
  renameSync(there, here);
  await banner.waitFor({ state: "hidden" });
  await begin(ann, "Wyrd-Summoning-Token");
  await logged("Gothel sets out", ann);
});

test("the GM restores a backup, the phones follow, and the restore can be taken back", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  const gm = await table.gm();
  await gm.goto(`${table.origin}/files`);
  await tap(gm, "Back up now");
  await gm.getByText("made by hand").waitFor();
  await assertAccessible(gm);
  await table.act(null, "say", { text: "A mistake" });
  await logged("A mistake", ann);

  const restore = async (which) => {
    await gm.locator("#backups li", { hasText: which }).getByRole("link").click();
    await assertAccessible(gm);
    await gm.getByRole("button", { name: "Restore" }).dblclick();
    await gm.getByRole("heading", { name: "The backup was restored" }).waitFor();
    await gm.goto(`${table.origin}/files`);
  };
  await restore("made by hand");
  await ann.locator(".log").getByText("A mistake").waitFor({ state: "detached" });
  await restore("from before a restore");
  await logged("A mistake", ann);
});

test("the lab changes its address no more often than Safari allows", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm(DESKTOP);
  await gm.goto(`${table.origin}/lab`);
  const page = await gm.content();
  // Time stands still, and answers come at once.
  await gm.clock.install();
  await gm.clock.pauseAt(Date.now() + 60_000);
  await gm.evaluate((page) => {
    const replace = history.replaceState.bind(history);
    globalThis.changes = 0;
    history.replaceState = (...given) => (globalThis.changes++, replace(...given));
    globalThis.fetch = async () => ({ ok: true, text: async () => page });
  }, page);
  const level = gm.locator("#lab input[name$=level]");
  for (let typed = 1; typed <= 120; typed++) {
    await level.evaluate((input, typed) => Object.assign(input, { value: typed }).form.requestSubmit(), typed);
  }
  await gm.clock.runFor(1000);
  assert.ok((await gm.evaluate(() => globalThis.changes)) < 100);
  await gm.waitForURL(/level=120/);
});
