// What a table must survive: lost replies, restarts, wiped phones and other people's taps.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, PHONE, assertAccessible, connected, startTable } from "./harness.js";
import { begin, logged, rested, tap } from "./play.js";

const titles = async (table) => (await (await table.ask("/api/log")).json()).map((entry) => entry.title);

test("an empty campaign offers a first character, and the samples", async (t) => {
  const table = await startTable(t, { demo: false });
  const gm = await table.gm();
  await assertAccessible(gm);
  await tap(gm, /^Wicche/);
  await gm.getByLabel("Name", { exact: true }).fill("Mara");
  for (const part of ["Sphere", "Fiat", "Path"]) await gm.getByRole("group", { name: part }).getByRole("radio").first().check();
  await tap(gm, "Join the table");
  await gm.getByRole("heading", { name: "Spell book" }).waitFor();
  await tap(gm, /^Undo/);
  await gm.getByRole("heading", { name: "Nobody here" }).waitFor();
  await gm.goto(table.origin);
  await tap(gm, "Add the sample casters");
  await tap(gm, "Invite");
  await gm.getByRole("img", { name: "QR code" }).waitFor();
});

test("a double tap and a lost reply each roll once", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Whispin");
  await ann.getByRole("listitem").filter({ hasText: "Fireball" }).getByRole("button").first().dblclick({ delay: 40 });
  await rested(ann);
  assert.equal((await titles(table)).length, 2);

  let tries = 0;
  await ann.route("**/act", async (route) => (tries++ ? route.continue() : route.fetch().then(() => route.abort())));
  await tap(ann, "Roll 10 dice");
  await rested(ann);
  assert.deepEqual([tries, (await titles(table)).length], [2, 3]);
});

test("a lost connection is shown, and a tap made meanwhile lands after the restart", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  await begin(ann, "Wyrd-Summoning-Token");
  await ann.locator(".roll").waitFor();
  await rested(ann);
  await table.stop();
  await ann.getByText("Connection lost").waitFor();
  await tap(ann, "Roll 2d10");
  await table.start();
  await logged("Gothel rolls", ann);
  await ann.getByText("Connection lost").waitFor({ state: "hidden" });
  assert.equal((await titles(table)).length, 3);
});

test("typed text outlasts the terminal's changes and a refresh", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  await tap(ann, "Craft a spell");
  await ann.getByLabel("Spell's name").fill("Half a tho");
  table.run("rest", "Gothel");
  await logged("Gothel takes a long rest", ann);
  await ann.keyboard.type("ught");
  await ann.reload();
  await ann.locator(".outcome", { hasText: "Half a thought" }).waitFor();
  assert.equal(await ann.getByLabel("Spell's name").inputValue(), "Half a thought");
});

test("a wiped phone rejoins, and the GM hands its seat back", async (t) => {
  const table = await startTable(t);
  const [gm, old] = [await table.gm(), await table.player("Ann", "Gothel")];
  await begin(old, "Wyrd-Summoning-Token");
  await logged("Gothel sets out", gm);
  await old.close();
  const ann = await table.player("Ann");
  gm.once("dialog", (question) => question.accept());
  await tap(gm, "Hand Gothel to Ann (2)");
  await tap(ann, "Roll 2d10");
  await logged("Gothel rolls", gm);

  await tap(gm, "Players");
  await tap(gm, /^Ann Gothel/);
  gm.once("dialog", (question) => question.accept());
  await tap(gm, "Remove from the table");
  await ann.getByRole("heading", { name: "This table is private" }).waitFor();
});

test("the GM overrules a refusal, and rolls in secret", async (t) => {
  const table = await startTable(t);
  const [gm, ann] = [await table.gm(), await table.player("Ann", "Whispin")];
  await table.act(1, "retire");
  await gm.goto(`${table.origin}/sheet/1`);
  await gm.getByRole("switch", { name: "Secret" }).check();
  await tap(gm, "Craft a spell");
  await gm.getByLabel("Spell's name").fill("Nightshade");
  await gm.locator(".submit").click();
  await tap(gm, "Do it anyway");
  await tap(gm, "Finish by plain play");
  await logged("Gothel rolls", gm);
  await table.act(null, "say", { text: "Dawn breaks" });
  await logged("Dawn breaks", ann);
  assert.doesNotMatch(await ann.content(), /Nightshade|Gothel rolls/);
});

test("a cast can be played with scripts off", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm({ ...PHONE, javaScriptEnabled: false });
  await tap(gm, /^Gothel/);
  await begin(gm, "Wyrd-Summoning-Token");
  await tap(gm, "Roll 2d10");
  await logged("Gothel rolls", gm);
});

test("every screen is accessible, in both themes", async (t) => {
  const table = await startTable(t);
  await table.player("Ann", "Gothel");
  await table.act(null, "roll", { dice: "1b1k1g1p1y1r" });
  const { characters } = await (await table.ask("/api/table")).json();
  const sheets = [...new Map(characters.map(({ system, id }) => [system, `/sheet/${id}`])).values()];
  const leaves = ["/form?action=settings", "/players/1", "/gm-link", "/nowhere"];
  for (const device of [{ ...PHONE, colorScheme: "dark" }, DESKTOP]) {
    const gm = await table.gm(device);
    await connected(gm);
    for (const path of ["/", "/log", "/casters", "/players", ...sheets, ...leaves]) {
      await gm.goto(table.origin + path);
      await assertAccessible(gm);
    }
    const stranger = await table.stranger(device);
    await stranger.goto(await table.invite());
    await assertAccessible(stranger);
  }
});
