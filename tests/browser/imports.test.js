// An import's preview: Import does what the form says, once.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, startTable } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const says = (page, text) => page.getByText(text).first().waitFor();
const imports = (table) => table.run("export", "-").match(/"text": ?"Roll tables from/g)?.length ?? 0;

async function paste(page, table, text) {
  await page.goto(`${table.origin}/files`);
  await page.getByLabel("Or paste a table").fill(text);
  await button(page, "See what it would change").click();
  await says(page, "Before you import");
}

test("a place and a name count even if the preview has not caught up", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await gm.route("**/forecast", (route) => route.abort());
  await paste(gm, table, "Frogs\n1-2 Croak.\n3-4 Splash.");
  await assertAccessible(gm);
  await gm.getByLabel("Put it into").selectOption("masteries.disasters");
  await button(gm, "Import").click();
  await says(gm, "Undo takes it back");
  assert.match(table.run("export", "-", "--table", "disasters"), /Croak/);

  await paste(gm, table, "Frogs\n1-2 Croak.\n3-4 Splash.");
  await gm.getByLabel("Under another name").fill("Toads");
  await gm.keyboard.press("Enter");
  await says(gm, "Undo takes it back");
  assert.match(table.run("export", "-", "--table", "Toads"), /Croak/);

  // A name that turns out to be taken is shown, and not overwritten.
  await paste(gm, table, "Birds\n1 Tweet.\n2 Caw.");
  await gm.getByLabel("Under another name").fill("Toads");
  await button(gm, "Import").click();
  await says(gm, "Overwrite the table Toads");
  await gm.getByLabel("Under another name").fill("Crows");
  await button(gm, "Import").click();
  await says(gm, "Undo takes it back");
  assert.match(table.run("export", "-", "--table", "Toads"), /Croak/);
  assert.match(table.run("export", "-", "--table", "Crows"), /Caw/);
});

test("a double click, a repeated request or a reload imports once, and says that it is done", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await paste(gm, table, "Frogs\n1-2 Croak.\n3-4 Splash.");
  await button(gm, "Import").dblclick();
  await says(gm, "Undo takes it back");
  await gm.reload();
  await says(gm, "Undo takes it back");
  assert.equal(imports(table), 1);

  await paste(gm, table, "Birds\n1 Tweet.\n2 Caw.");
  const replies = await gm.evaluate(() => {
    const form = document.querySelector("main form");
    const send = () => fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    return Promise.all([send(), send(), send()].map((reply) => reply.then((it) => it.text())));
  });
  for (const reply of replies) assert.match(reply, /Undo takes it back/);
  assert.equal(imports(table), 2);
});

test("a preview that the campaign has outrun is shown afresh", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await paste(gm, table, "Frogs\n1-2 Croak.\n3-4 Splash.");
  table.run("rules", "set", "sorcery.max_boosts", "4");
  await button(gm, "Import").click();
  await says(gm, "Nothing was imported yet");
  await button(gm, "Import").click();
  await says(gm, "Undo takes it back");
  assert.match(table.run("export", "-"), /max_boosts = 4/);
});
