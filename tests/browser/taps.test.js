// A tap does what it shows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, assertAccessible, connected, startTable } from "./harness.js";
import { begin, logged, rested, tap } from "./play.js";

const face = (page, die, number) => page.getByRole("group", { name: `Die ${die}` }).getByLabel(number, { exact: true });
const spinner = (page, name) => page.getByRole("spinbutton", { name, exact: true });
const row = (page, spell) => page.getByRole("listitem").filter({ has: page.getByRole("heading", { name: spell, exact: true }) });
const sheetOf = (table, name) => JSON.parse(table.run("sheet", name, "--json"));
const figure = (table, name, label) => sheetOf(table, name).widgets.find((widget) => widget.label === label);
const says = (page, text) => page.locator("#answer").getByText(text).first().waitFor();

test("Cast again repeats the spell alone, and goes when it could only fail", async (t) => {
  const table = await startTable(t);
  table.run("new", "wicche", "Ansa", "--study", "PWR", "--level", "1");
  table.run("cast", "Ansa", "Ward", "--situational", "1", "--rolled", "9,9");
  const ann = await table.player("Ann", "Ansa");
  await ann.locator(".again").getByRole("button", { name: "Ward" }).click();
  await ann.getByText("I rolled real dice").click();
  await face(ann, 1, "5").click();
  await face(ann, 2, "5").click();
  await logged("5 + 5 + 1 (level) = 11", ann);

  const ben = await table.player("Ben", "Ysolde");
  table.run("do", "Ysolde", "bar", "--spell", "Thunderclap");
  await ben.locator(".again").getByText("Thunderclap").waitFor({ state: "detached" });
  await ben.locator(".again").getByText("Still the River").waitFor();
});

test("real dice on the pad count, whichever button sends them", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  await begin(ann, "Wyrd-Summoning-Token");
  await ann.getByText("I rolled real dice").click();
  await face(ann, 1, "9").click();
  await ann.locator(".roll", { hasText: "with the real dice" }).click();
  await ann.locator(".toast", { hasText: "does not fit this roll" }).waitFor();
  await face(ann, 2, "8").press("Space");
  await tap(ann, "Finish by plain play");
  await logged("9 + 8 + 2 (level) = 19", ann);

  await tap(ann, "Roll dice");
  await ann.getByLabel("Dice", { exact: true }).fill("yyr");
  await spinner(ann, "success").fill("2");
  await ann.locator(".submit").click();
  await logged("yyr: 2 successes, so it succeeds", ann);
});

test("the pad asks whether a Despair's failure is counted in, and forgets dice when it is closed", async (t) => {
  const table = await startTable(t);
  table.run("cast", "Marisol", "Last Call", "--upgrades", "1", "--step");
  table.run("resume", "Marisol", "--event", "dark-destiny");
  const ann = await table.player("Ann", "Marisol");
  await ann.getByText("I rolled real dice").click();
  await tap(ann, "More: threat");
  await ann.getByText("I rolled real dice").click();
  await ann.getByText("I rolled real dice").click();
  assert.equal(await spinner(ann, "threat").inputValue(), "0");

  await tap(ann, "More: success");
  assert.ok(await ann.locator(".counted").isHidden());
  await tap(ann, "More: despair");
  await ann.locator(".roll").click();
  assert.doesNotMatch(table.run("log"), /Check 1/);
  await ann.getByLabel("this is the net result").check();
  await assertAccessible(ann);
  await spinner(ann, "success").press("Enter");
  await logged("1 success, 1 Despair. 1 of 12", ann);
});

test("a spell for a person asks whom before anything is spent, and chips add up", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Marisol");
  await row(ann, "Healing").getByRole("link", { name: "Begin" }).click();
  await ann.locator(".forecast").waitFor();
  await ann.locator(".submit").click();
  await ann.locator("dialog .problem", { hasText: "needs a target" }).waitFor();
  assert.equal(sheetOf(table, "Marisol").cast, null);
  await ann.getByRole("group", { name: "Targets" }).getByLabel("Tobit").check();
  await ann.locator(".submit").click();
  await logged("begins Healing on Tobit", ann);
  await tap(ann, "Finish by plain play");
  await ann.locator(".again").getByRole("link", { name: "Healing" }).click();
  await ann.locator("dialog[open]").getByRole("group", { name: "Targets" }).waitFor();

  const ben = await table.player("Ben", "Ysolde");
  await tap(ben, "Adjust: Thunderclap");
  await ben.getByLabel("Targets").fill("Wolf");
  for (const name of ["Tobit", "Gothel", "Whispin", "Gothel"]) await ben.locator("dialog").getByRole("button", { name }).click();
  await assertAccessible(ben);
  await ben.locator(".submit").click();
  await logged("casts Thunderclap on Wolf, Tobit and Whispin:", ben);
});

test("a tap on the floating result does not reach what it covers", async (t) => {
  const table = await startTable(t);
  const gm = await table.gm();
  await connected(gm);
  await tap(gm, "Next round");
  await gm.locator(".flash", { hasText: "A round passes" }).waitFor();
  await rested(gm);
  const { x, y } = await gm.getByRole("button", { name: "Week of rest" }).evaluate((week) => {
    const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
    scrollBy(0, middle(week.getBoundingClientRect()).y - middle(document.querySelector(".flash").getBoundingClientRect()).y);
    return middle(week.getBoundingClientRect());
  });
  await gm.mouse.dblclick(x, y);
  await gm.locator(".flash").waitFor({ state: "detached" });
  await tap(gm, "End the scene");
  await logged("The scene ends", gm);
  assert.doesNotMatch(table.run("log"), /week/);
});

for (const reloads of [true, false]) {
  test(`an overtaken Override saves only what was changed in it${reloads ? ", after a reload" : ""}`, async (t) => {
    const table = await startTable(t);
    const gm = await table.gm();
    await tap(gm, "Override: Marisol");
    await tap(gm, "More: Wounds");
    await tap(gm, "More: Strain");
    await tap(gm, "Less: Strain");
    table.run("do", "Marisol", "hurt", "--strain", "4");
    if (reloads) await gm.reload();
    await gm.locator(".outcome", { hasText: "wounds from 0 to 1" }).waitFor();
    await gm.locator(".submit").click();
    await gm.locator("dialog .problem", { hasText: "takes 4 strain" }).waitFor();
    await gm.locator(".submit").click();
    await logged("The GM sets Marisol's wounds from 0 to 1.", gm);
    assert.equal(figure(table, "Marisol", "Strain").value, 4);
  });
}

test("an Override that was open during a restore puts no old number back", async (t) => {
  const table = await startTable(t);
  table.run("backups", "--now");
  table.run("do", "Marisol", "hurt", "--strain", "4");
  const gm = await table.gm();
  await tap(gm, "Override: Marisol");
  await tap(gm, "More: Wounds");
  table.run("restore", "latest", "--replace");
  await gm.locator(".submit").click();
  await gm.locator("dialog .problem", { hasText: "has been restored" }).waitFor();
  await rested(gm);
  await gm.locator(".submit").click();
  await logged("The GM sets Marisol's wounds from 0 to 1.", gm);
  assert.equal(figure(table, "Marisol", "Strain").value, 0);
});

test("editing one thing on a sheet leaves the order of its masteries, and the GM's gift", async (t) => {
  const table = await startTable(t);
  table.run("do", "Corwen", "learn", "--mastery", "Forces", "--waive");
  const ann = await table.player("Ann", "Corwen");
  await ann.getByText("Items, notes and the sheet").click();
  await tap(ann, "Edit the sheet");
  await tap(ann, "More: Ingredients");
  await ann.locator(".submit").click();
  await logged("Ingredients: 1", ann);
  assert.deepEqual(figure(table, "Corwen", "Masteries").entries.map(({ title }) => title), ["Essence", "Divine", "Forces"]);
});

test("Compare sends only the rules that it shows, and Back tells the truth", async (t) => {
  const table = await startTable(t);
  table.run("rules", "set", "ubiquity.casting.outside_sphere", "1");
  const gm = await table.gm(DESKTOP);
  await gm.goto(`${table.origin}/lab/compare?ask=ubiquity.cast&base=written&variant=ubiquity.casting.first_burn=2`);
  await says(gm, "to send it, start from the table's house rules");
  assert.equal(await gm.locator("#send").count(), 0);

  await gm.getByLabel("Start from").selectOption("The table's house rules");
  await gm.locator("#send").waitFor();
  table.run("rules", "set", "ubiquity.casting.outside_sphere", "3");
  await gm.locator("#send").click();
  await gm.getByText("nothing was sent").waitFor();
  await gm.goBack();
  await gm.locator("#send").click();
  await says(gm, "The table now plays by the variant");

  await gm.locator("#answer").getByRole("link", { name: "log" }).click();
  await tap(gm, /^Undo/);
  await logged("Undone: House rules", gm);
  await gm.goBack();
  await says(gm, "have changed since that was sent");

  await gm.getByLabel("Question").selectOption("wicche.cast");
  await gm.waitForURL(/wicche/);
  await gm.goBack();
  await gm.getByLabel("Its house rules").fill("ubiquity.casting.first_burn = 3");
  await says(gm, "Burn");
  assert.equal(await gm.getByLabel("Question").inputValue(), "ubiquity.cast");
});
