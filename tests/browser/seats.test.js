// Seats and secrets, as they go in a browser: Back, reloads, second tabs and lost replies.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, assertAccessible, connected, startTable } from "./harness.js";
import { logged, rested, tap } from "./play.js";

const seated = async (table) => (await (await table.ask("/api/table")).json()).players.map((player) => player.name);
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

function agree(page, name) {
  page.once("dialog", (question) => question.accept());
  return tap(page, name);
}

async function playersPage(table, device) {
  const gm = await table.gm(device);
  await gm.goto(`${table.origin}/players`);
  await connected(gm);
  return gm;
}

test("a removed player cannot get back in with Back", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  const invite = await table.invite();
  const gm = await playersPage(table);
  await tap(gm, /^Ann/);
  await agree(gm, "Remove from the table");
  await heading(ann, "This table is private");
  await ann.goBack();
  await ann.goBack();
  assert.equal(ann.url(), invite);
  await heading(ann, "This table is private");
  await gm.locator(".link").getByText(new URL(await table.invite()).pathname).waitFor();
  assert.deepEqual(await seated(table), []);
});

test("a lost reply to Take a seat makes one seat, after a retry or a reload", async (t) => {
  const table = await startTable(t);
  const ann = await table.stranger();
  await ann.goto(await table.invite());
  let tries = 0;
  await ann.route("**/join/*", async (route) => {
    const request = route.request();
    if (request.method() !== "POST") return route.continue();
    await fetch(request.url(), { method: "POST", body: new URLSearchParams(request.postData()), redirect: "manual" });
    tries += 1;
    await route.abort();
  });
  await ann.getByLabel("Your name").fill("Ann");
  await tap(ann, "Take a seat");
  while (tries < 2) await ann.waitForTimeout(100);
  await ann.reload();
  await ann.unroute("**/join/*");
  await ann.getByLabel("Your name").fill("Ann");
  await tap(ann, "Take a seat");
  await heading(ann, "Choose your caster");
  assert.deepEqual(await seated(table), ["Ann"]);
});

test("a seat moves when the new phone takes it, and at no other time", async (t) => {
  const table = await startTable(t);
  const old = await table.player("Ann", "Gothel");
  const gm = await playersPage(table);
  await tap(gm, /^Ann/);
  await tap(gm, "Move to a new phone");
  await heading(gm, "Scan with the new phone");
  const link = await gm.locator(".link").textContent();
  await gm.reload();
  assert.equal(await gm.locator(".link").textContent(), link);
  await assertAccessible(gm);

  const tab = await gm.context().newPage();
  await tab.goto(link);
  await tab.getByText("you are still the GM").waitFor();
  await tab.close();
  await old.reload();
  await heading(old, /^Gothel$/);

  const phone = await table.stranger();
  await phone.goto(link);
  await assertAccessible(phone);
  await tap(phone, "Play here as Ann");
  await heading(phone, /^Gothel$/);
  await heading(old, "This table is private");
  await heading(gm, "Ann is seated");
  await gm.reload();
  await phone.reload();
  await heading(phone, /^Gothel$/);
});

test("a second Ann is renamed by the GM, or by herself", async (t) => {
  const table = await startTable(t);
  await table.player("Ann", "Gothel");
  const twin = await table.player("ann");
  const gm = await table.gm();
  await tap(gm, "No, rename them");
  await gm.getByLabel("Name", { exact: true }).fill("Annika");
  await tap(gm, /^Rename$/);
  await gm.getByText("Back with a new phone?").waitFor({ state: "detached" });
  await tap(twin, "Change your name");
  await twin.getByRole("textbox").fill("ANN");
  await tap(twin, /^Rename$/);
  await twin.getByText("already called").waitFor();
  await rested(twin);
  await twin.getByRole("textbox").fill("Nika");
  await tap(twin, /^Rename$/);
  await twin.locator(".whoami", { hasText: "Nika" }).waitFor();
});

test("an open Players page never shows a dead code", async (t) => {
  const table = await startTable(t);
  await table.player("Ann", "Gothel");
  const [gm, other] = [await playersPage(table), await playersPage(table, DESKTOP)];
  const code = gm.getByRole("img", { name: "QR code" });
  await agree(other, "Replace the invite");
  await rested(other);
  await gm.locator(".link").getByText(new URL(await table.invite()).pathname).waitFor();

  await table.stop();
  await code.waitFor({ state: "hidden" });
  await table.start();
  await gm.getByText("Sharing is off, so 1 seated player cannot reach the table").waitFor();
  await tap(other, "Invite players");
  await code.waitFor();
  await connected(other);
  await agree(other, "Stop sharing");
  await code.waitFor({ state: "detached" });
});

test("the GM replaces their link and stays signed in, or signs out of a borrowed phone", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  await ann.goto(table.gmLink);
  await ann.goto(`${table.origin}/gm-link`);
  await agree(ann, "Sign out here");
  await heading(ann, /^Gothel$/);

  const [gm, thief] = [await table.gm(), await table.gm()];
  for (const page of [gm, thief]) await page.goto(`${table.origin}/gm-link`);
  await agree(gm, "It has leaked: replace it");
  await heading(thief, "This table is private");
  await gm.locator(".link", { hasNotText: table.gmLink }).waitFor();
});

test("Secret is the same on all the GM's screens, and after a restart", async (t) => {
  const table = await startTable(t);
  const [gm, phone] = [await table.gm(DESKTOP), await table.gm()];
  await connected(phone);
  await gm.getByRole("switch", { name: "Secret" }).check();
  await phone.getByRole("switch", { name: "Secret", checked: true }).waitFor();
  await table.stop();
  await table.start();
  const tab = await gm.context().newPage();
  for (const path of ["/form?action=say", "/sheet/1"]) {
    await tab.goto(table.origin + path);
    await tab.getByRole("switch", { name: "Secret", checked: true }).waitFor();
  }
  await tab.getByRole("switch", { name: "Secret" }).uncheck();
  await phone.getByRole("switch", { name: "Secret", checked: false }).waitFor();
});

test("a secret tap that would show on a sheet asks first, and no other does", async (t) => {
  const table = await startTable(t);
  await table.act(1, "set", { what: "fatigue", to: "2" });
  const gm = await table.gm();
  const entries = async () => (await table.ask("/api/log")).json();
  await gm.getByRole("switch", { name: "Secret" }).check();
  await tap(gm, "Next round");
  await logged("A round passes", gm);
  await rested(gm);

  // The tap may not return until the question is answered.
  const asked = gm.waitForEvent("dialog").then((question) => question.dismiss().then(() => question.message()));
  await tap(gm, /^Long rest/);
  assert.match(await asked, /players will see what changes/);
  assert.equal((await entries()).length, 3);
  await agree(gm, /^Long rest/);
  await logged("players can see what this changed", gm);
  assert.ok((await entries()).slice(2).every((entry) => entry.secret));
});

test("removing the samples says who goes, and keeps a player's", async (t) => {
  const table = await startTable(t);
  const [gm, ann] = [await table.gm(), await table.player("Ann", "Gothel")];
  await tap(gm, "Remove the sample casters");
  await gm.locator(".outcome", { hasText: "Players keep Gothel" }).waitFor();
  await gm.locator(".submit").click();
  await logged("The sample casters leave: Ysolde", ann);
  await heading(ann, /^Gothel$/);
});
