// The Files page: importing with a preview, downloads, spell books and the spell builder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DESKTOP, assertAccessible, startTable } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const says = (page, text) => page.getByText(text).first().waitFor();
const status = (page, path, init) => page.evaluate(([path, init]) => fetch(path, init).then((reply) => reply.status), [path, init]);

async function upload(page, table, name, content) {
  await page.goto(`${table.origin}/files`);
  await page.getByLabel("File", { exact: true }).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await button(page, "See what it would change").click();
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

test("a list is shown before it is imported, and a bad one is refused by row", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  const spells = () => table.run("export", "-", "--list", "spells");
  await upload(gm, table, "ours.csv", "Spell;Total\n<i>Ember</i>;3\nAsh;lots\n");
  await says(gm, "row 3 (Ash)");
  await upload(gm, table, "ours.csv", "Spell;Total\n<i>Ember</i>;3\n");
  await says(gm, "+ <i>Ember</i>: Cantrip, Total 3");
  await assertAccessible(gm);
  assert.doesNotMatch(spells(), /Ember/);
  await button(gm, "Import").click();
  await says(gm, "Undo takes it back");
  assert.match(spells(), /Ember/);

  await upload(gm, table, "huge.csv", "a".repeat(21_000_000));
  await says(gm, "limit of 20 MB");
});

test("a roll table can take the place of a system's own", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await upload(gm, table, "frogs.json", JSON.stringify({ name: "Frogs", formula: "1d4", results: [{ text: "Croak.", range: [1, 3] }] }));
  await says(gm, "a gap at 4");
  await gm.getByLabel("Put it into").selectOption("wicche.consequences");
  await says(gm, "wicche.consequences becomes Frogs");
  await button(gm, "Import").click();
  await gm.getByRole("main").getByRole("link", { name: "Files" }).click();
  assert.match((await download(gm, "For Foundry: Consequences")).text, /Croak/);
});

test("a campaign is replaced only once the GM has ticked the box", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm(DESKTOP);
  await gm.goto(`${table.origin}/files`);
  await assertAccessible(gm);
  const { text } = await download(gm, "Download: The whole campaign");
  await table.act(1, "rename", { name: "Renamed" });
  await upload(gm, table, "all.json", text);
  await button(gm, "Import").click();
  assert.match(table.run("export", "-"), /Renamed/);
  await gm.getByLabel("Overwrite this whole campaign").check();
  await button(gm, "Import").click();
  await says(gm, "is kept in");
  assert.equal(table.run("export", "-"), text);
});

test("a player prints and downloads under any name, and gets nothing that is the GM's", async (t) => {
  const table = await startTable(t);
  await table.act(1, "rename", { name: 'Mára "Ash" Vale: II/../x' });
  await table.act(2, "hide", { hidden: "yes" });
  await table.act(2, "notes", { text: "A traitor" });
  const player = await table.player("Ida");
  await player.goto(`${table.origin}/files`);
  await assertAccessible(player);

  const mara = await download(player, "Download: Mára");
  assert.equal(mara.name, "Mára Ash Vale IIx.json");
  assert.equal(JSON.parse(mara.text).character.name, 'Mára "Ash" Vale: II/../x');
  assert.doesNotMatch((await download(player, "Download: The players' copy")).text, /traitor/);
  const closed = ["campaign?secrets=true", "log?secrets=true", "character/2", "table?name=disasters", "new", "import/1"];
  for (const path of closed) assert.equal(await status(player, `/files/${path}`), 403, path);
  assert.equal(await status(player, "/files/print/2"), 422);
  const form = { method: "POST", headers: { "content-type": "application/x-www-form-urlencoded" }, body: "plan=1&f.name=X&f.total=1" };
  for (const path of ["import/1", "new", "new/forecast"]) assert.equal(await status(player, `/files/${path}`, form), 403, path);

  await player.getByRole("link", { name: "Print: Mára" }).click();
  await says(player, "The odds for Mára");
  await assertAccessible(player);
});

test("the builder shows a spell's odds as it is filled in, and then saves it", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await gm.goto(`${table.origin}/files/new`);
  await gm.getByLabel("Spell Total", { exact: true }).fill("1");
  // Only ten failures on Whispin's ten dice miss a Total of 1.
  await says(gm, "Whispin: over 99.9%");
  await gm.getByLabel("Name", { exact: true }).fill("Spark");
  await says(gm, "Spark joins the spells");
  await assertAccessible(gm);
  await button(gm, "Save the spell").click();
  await says(gm, "Undo takes it back");
  assert.match(table.run("export", "-", "--list", "spells"), /^Spark,,1,/m);
});
