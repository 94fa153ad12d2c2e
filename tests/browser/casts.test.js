// A cast in each system, with a GM and two players in separate browsers at phone size.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, PLAIN_HOST, assertAccessible, startTable } from "./harness.js";
import { begin, logged, playOut, rested, tap } from "./play.js";

async function party(t, caster, other, options) {
  const table = await startTable(t, options);
  const dark = { ...PHONE, colorScheme: "dark" };
  return { table, gm: await table.gm(dark), ann: await table.player("Ann", caster), ben: await table.player("Ben", other, dark) };
}

async function allAccessible(...pages) {
  for (const page of pages) await assertAccessible(page);
}

test("Wicche, over plain HTTP: stakes, real dice, a repeat in two taps, and undo", async (t) => {
  const { gm, ann, ben } = await party(t, "Gothel", "Whispin", { host: PLAIN_HOST });
  assert.equal(await ann.evaluate(() => isSecureContext), false);
  await tap(ann, "Craft a spell");
  await ann.getByLabel("Spell's name").fill("Gothel’s Ward");
  await ann.locator("dialog").getByText("More options").click();
  await ann.getByLabel("Ask the GM for the stakes first").check();
  await ann.locator(".forecast").waitFor();
  await assertAccessible(ann);
  await ann.locator(".submit").click();
  await ann.getByText("Waiting for the GM").waitFor();
  await tap(gm, "Nothing beyond the usual fatigue");

  await ann.getByText("I rolled real dice").click();
  await allAccessible(gm, ann);
  await ann.getByRole("group", { name: "Die 1" }).getByLabel("9").check();
  await ann.getByRole("group", { name: "Die 2" }).getByLabel("8").click();
  await logged("9 + 8 + 2 (level) = 19", gm, ann, ben);
  assert.match(await ben.locator("#announcer").textContent(), /= 19/);
  await tap(ann, /^Undo/);
  await ann.getByText("level 2, practice 3 of 4").waitFor();

  await begin(ann, "Wyrd-Summoning-Token");
  await tap(ann, "Finish by plain play");
  // Level 2 makes a spell on 2d10 + 2 of 12 or more, which is 64 rolls in 100.
  await ann.locator(".again").getByRole("button", { name: "64%" }).click();
  await tap(ann, "Roll 2d10");
  await ben.locator(".log .entry:not(.undone)").filter({ hasText: "Gothel rolls" }).nth(1).waitFor();
});

test("The Six Masteries: a check, advice on ingredients, and an override in three taps", async (t) => {
  const { gm, ann, ben } = await party(t, "Ysolde", "Corwen");
  await tap(ann, /^Thunderclap/);
  await ann.getByText("I rolled real dice").click();
  await ann.locator(".faces").getByLabel("4").click();
  await ann.getByRole("button", { name: /Best/ }).waitFor();
  await logged("Forces check, d6: 4", gm, ben);
  await allAccessible(gm, ann, ben);
  await playOut(ann);

  await tap(gm, "Override: Ysolde");
  const held = Number(await gm.getByRole("spinbutton", { name: "Ingredients" }).inputValue());
  await tap(gm, "More: Ingredients");
  await assertAccessible(gm);
  await gm.locator(".submit").click();
  await ann.locator(".stat", { hasText: `Ingredients ${held + 1}` }).waitFor();
});

test("Foundations Sorcery: a designed ritual with a helper, and Destiny", async (t) => {
  const { gm, ann, ben } = await party(t, "Marisol", "Tobit");
  await ann.getByRole("link", { name: "Design", exact: true }).click();
  await ann.getByRole("checkbox", { name: /^scry/ }).check();
  const alone = await ann.locator(".outcome", { hasText: /Complexity.*finish/ }).textContent();
  await ann.getByRole("checkbox", { name: /^seek/ }).check();
  await ann.locator(".outcome", { hasNotText: alone }).waitFor();
  await ann.getByRole("group", { name: "Helpers" }).getByLabel("Tobit").check();
  await assertAccessible(ann);
  await ann.locator(".submit").click();
  await Promise.all([ann, gm].map((page) => page.getByText("Tobit's strain").first().waitFor()));

  await ann.getByText("I rolled real dice").click();
  await tap(ann, "More: success");
  await tap(ann, "Use these dice");
  await Promise.all([gm, ben].map((page) => page.locator(".gauge", { hasText: /Successes 1 of/ }).waitFor()));
  await tap(ben, "Spend light");
  await ann.getByText("1 light, 2 dark").first().waitFor();
  await allAccessible(gm, ann, ben);
  await tap(ann, "Finish by plain play");
  await gm.locator(".casting").waitFor({ state: "detached" });
});

test("Ubiquity: successes mount, and extras are allocated with a stepper", async (t) => {
  const { gm, ann, ben } = await party(t, "Whispin", "Gothel");
  const count = (successes) => ann.locator(".keys").getByRole("button", { name: successes, exact: true }).click();
  await begin(ann, "Fireball");
  await ann.getByText("I rolled real dice").click();
  await count("5");
  await count("3");
  await Promise.all([gm, ann].map((page) => page.locator(".gauge", { hasText: "8 of 9" }).waitFor()));
  await count("2");
  await ann.getByRole("button", { name: /^1 on Burn/ }).waitFor();
  await ann.getByRole("button", { name: "Less", exact: true }).click();
  await ann.getByRole("button", { name: /^(0|None|Nothing) on Burn/i }).waitFor();
  await allAccessible(gm, ann, ben);
  await playOut(ann);
  await logged(/takes 6N of Burn/, gm, ann, ben);
});

test("a whole cast by keyboard alone", async (t) => {
  const table = await startTable(t);
  const ann = await table.player("Ann", "Gothel");
  const focused = () => ann.evaluate(() => document.activeElement.textContent);
  while (!/^Cast \d/.test(await focused())) await ann.keyboard.press("Tab");
  await ann.keyboard.press("Enter");
  await ann.locator(".roll:focus").waitFor();
  await rested(ann);
  await ann.keyboard.press("Enter");
  await ann.locator("#announcer", { hasText: "Gothel rolls" }).waitFor();
  await ann.locator(".again button:focus").waitFor();
});
