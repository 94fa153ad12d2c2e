// The lab. Figures are counted from the dice: 2d10 shows 16 or more 15 times in 100, and 14 or more 28 times.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DESKTOP, PHONE, assertAccessible, startTable } from "./harness.js";

const says = (page, text) => page.locator("#answer").getByText(text).first().waitFor();
const row = (page, first) => page.locator("#answer tbody tr", { has: page.locator(`th:text-is("${first}")`) });
const field = (page, label) => page.getByLabel(label, { exact: true });

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return readFileSync(await file.path(), "utf8");
}

test("explore redraws as inputs change, and its address shares the question", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm(DESKTOP);
  await gm.getByRole("link", { name: "Lab" }).click();
  await field(gm, "Rolls").fill("1");
  await says(gm, "0.15 successes");
  await field(gm, "Show").selectOption("At least");
  await gm.getByRole("img", { name: /^Bar chart: Successes: the chance of at least/ }).waitFor();

  await field(gm, "Show").selectOption("Automatic");
  await field(gm, "Level").fill("0..4");
  await gm.getByRole("checkbox", { name: "b", exact: true }).check();
  await gm.getByRole("img", { name: /^Line chart: .* by Dice option and Level/ }).waitFor();
  assert.equal(await gm.evaluate(() => document.activeElement.value), "b");
  await assertAccessible(gm);

  assert.match(await download(gm, "CSV"), /^Dice option,Level,Successes,.*\na,0,0\.1(5|4999)/);
  assert.match(await download(gm, "Markdown"), /\| a \| 2 \| 0\.28 \|/);
  const svg = await download(gm, "SVG");
  const parsed = (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelector("parsererror, polyline").tagName;
  assert.equal(await gm.evaluate(parsed, svg), "polyline");

  const player = await table.player("Ida", undefined, { ...PHONE, colorScheme: "dark" });
  await player.goto(gm.url());
  assert.equal(await player.locator("#answer table").textContent(), await gm.locator("#answer table").textContent());
  assert.equal(await field(player, "Level").inputValue(), "0..4");
  await assertAccessible(player);
});

test("explore varies a house rule, and explains what it cannot answer", async (t) => {
  const table = await startTable(t, { demo: false });
  const gm = await table.gm();
  await gm.goto(`${table.origin}/lab`);
  await Promise.all([gm.waitForURL(/ubiquity/), field(gm, "Question").selectOption("Ubiquity cast")]);
  await field(gm, "Spell Total").fill("9..3");
  await says(gm, "is empty; put the lower number first");
  assert.equal(await field(gm, "Spell Total").getAttribute("aria-invalid"), "true");
  await field(gm, "Spell Total").fill("<b>9</b>");
  await says(gm, "cannot be “<b>9</b>”");

  await field(gm, "Spell Total").fill("1..9");
  await gm.getByText("Best play, house rules and more").click();
  await field(gm, "A house rule").first().selectOption("ubiquity.casting.first_burn");
  await field(gm, "Values").first().fill("0..7");
  await gm.getByRole("img", { name: /^Heat map: .*first_burn and Spell Total/ }).waitFor();
  assert.equal(await field(gm, "Spell Total").getAttribute("aria-invalid"), "false");
  await assertAccessible(gm);
});

test("compare shows a mistake in place, and the GM sends a variant to the table", async (t) => {
  const table = await startTable(t);
  table.run("rules", "set", "sorcery.max_boosts", "1");
  const gm = await table.gm(DESKTOP);
  await gm.goto(`${table.origin}/lab/compare?ask=ubiquity.cast&in.skill=1&in.total=1`);
  const editor = field(gm, "Its house rules");
  await editor.fill("[ubiquity.casting]\nfrist_burn = 2");
  await gm.locator("#mistake").getByText(/did you mean `first_burn`[^]*2 \| frist_burn = 2/).waitFor();
  assert.equal(await editor.getAttribute("aria-invalid"), "true");
  assert.equal(await gm.locator("#send").count(), 0);
  await assertAccessible(gm);

  await editor.fill("");
  await field(gm, "Add a rule to change").selectOption("casting.first_burn = 1");
  await gm.keyboard.type("2");
  await says(gm, "rises from 1.00 to 2.00");
  assert.deepEqual(await row(gm, "Burn").locator("td").allTextContents(), ["1.00", "2.00", "▲ 1.00"]);
  assert.equal(await gm.locator("#answer mark").count(), 1);
  assert.equal(await gm.locator("#mistake").textContent(), "");
  await assertAccessible(gm);

  await gm.getByRole("button", { name: "Send the variant's rules to the table" }).click();
  await says(gm, "The table now plays by the variant");
  assert.match(table.run("rules", "print"), /max_boosts = 1[^]*first_burn = 2|first_burn = 2[^]*max_boosts = 1/);
  assert.match(table.run("log"), /variant from the lab: ubiquity\.casting\.first_burn = 2/);

  await gm.getByRole("link", { name: "Explore" }).click();
  await says(gm, "2 Burn");
  await field(gm, "Start from").selectOption("The rules as written");
  await says(gm, "1 Burn");
});

test("working backwards finds the values that meet a target, or says that none does", async (t) => {
  const table = await startTable(t, { demo: false });
  const gm = await table.gm();
  await gm.goto(`${table.origin}/lab?ask=ubiquity.cast&in.skill=8&in.total=9`);
  await gm.getByRole("link", { name: "Work backwards" }).click();
  await field(gm, "Find").selectOption("Spell Total");
  await field(gm, "So that this measure or event").fill("cast and rounds <= 2");
  await field(gm, "Target").fill("70%");
  // 16 tosses give 7 or more heads 77% of the time, and 8 or more 60%.
  await says(gm, "with Spell Total 1 to 7. It is 77.3% at 7, and 59.8% at 8.");
  assert.deepEqual(await row(gm, "7").locator("mark").allTextContents(), ["yes"]);
  await assertAccessible(gm);

  await field(gm, "Target").fill("100%");
  await says(gm, "No Spell Total tried");
  await field(gm, "So that this measure or event").fill("brun");
  await says(gm, "did you mean “burn”?");
});

test("the lab works with no script", async (t) => {
  const table = await startTable(t, { demo: false });
  const gm = await table.gm({ ...DESKTOP, javaScriptEnabled: false });
  await gm.goto(`${table.origin}/lab`);
  await field(gm, "Level").fill("2");
  await field(gm, "Rolls").fill("1");
  await gm.getByRole("button", { name: "Show" }).click();
  await says(gm, "0.28 successes");
});

test("a report is read in the lab, and saved as one page", async (t) => {
  const table = await startTable(t, { demo: false });
  const gm = await table.gm();
  await gm.goto(`${table.origin}/lab/report`);
  await Promise.all([gm.waitForURL(/ubiquity/), field(gm, "System").selectOption("ubiquity")]);
  assert.ok((await gm.locator("#answer").getByRole("img").count()) >= 3);
  await assertAccessible(gm);
  const saved = await table.stranger();
  await saved.setContent(await download(gm, "Download the page"));
  assert.match(await saved.title(), /Ubiquity: a balance report/);
  await assertAccessible(saved);
});

test("only the GM sees the playtest or changes the rules, and a stranger sees nothing", async (t) => {
  const table = await startTable(t);
  table.run("cast", "Gothel", "WST", "--auto", "--rolled", "9,8");
  const [gm, player, stranger] = [await table.gm(), await table.player("Ida"), await table.stranger()];
  await gm.goto(`${table.origin}/lab/playtest`);
  const successes = gm.locator("tr", { hasText: "Successes" }).locator("td");
  assert.deepEqual((await successes.allTextContents()).slice(0, 2), ["1", "0.28"]);
  await assertAccessible(gm);

  const variant = "ubiquity.casting.first_burn=2";
  await player.goto(`${table.origin}/lab/compare?ask=ubiquity.cast&variant=${variant}`);
  await says(player, "rises from");
  assert.equal(await player.locator("#send, a[href*=playtest]").count(), 0);
  const send = async (variant) => (await fetch("/lab/compare", { method: "POST", body: new URLSearchParams({ variant }) })).status;
  assert.equal(await player.evaluate(send, variant), 403);
  assert.equal(table.run("rules", "print"), "");
  assert.equal((await player.goto(`${table.origin}/lab/playtest`)).status(), 403);
  for (const path of ["", "/compare", "/find", "/report", "/playtest", "?format=csv"]) {
    assert.equal((await stranger.goto(`${table.origin}/lab${path}`)).status(), 401);
  }
});
