// Playing at a table, as the table's tests do it.

/** @typedef {import("playwright-core").Page} Page */

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const tap = (page, name) => page.getByRole("button", { name }).or(page.getByRole("link", { name })).first().click();

/**
 * Waits until the log on each of these screens says something.
 * @param {string | RegExp} text
 * @param {...Page} pages
 */
export const logged = (text, ...pages) => Promise.all(pages.map((page) => page.locator(".log").getByText(text).first().waitFor()));

/**
 * Taps a spell's own button on the sheet.
 * @param {Page} page
 * @param {string} spell
 */
export const begin = (page, spell) => page.getByRole("listitem").filter({ hasText: spell }).getByRole("button").first().click();

/**
 * Waits until a tap has been answered and the next may be made.
 * @param {Page} page
 */
export const rested = (page) => page.locator("body:not(.sending)").waitFor();

/**
 * Takes the usual answer at every step, to the end of the cast.
 * @param {Page} page
 */
export async function playOut(page) {
  await page.locator(".stage.casting").waitFor();
  while (await page.locator(".stage.casting").count()) {
    const step = await page.locator(".answers").getAttribute("id");
    await page.locator("[data-first]").click();
    await page.locator(`#${step}`).waitFor({ state: "detached" });
  }
}
