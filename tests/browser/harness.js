// Runs the debug binary on a scratch campaign, and drives Chromium against it on loopback.
//
//   test("…", async (t) => {
//     const table = await startTable(t);
//     const gm = await table.gm();
//     await gm.goto(`${table.origin}/lab`);
//     await assertAccessible(gm);
//   });

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Device */

const BINARY = process.env.SPELLWRIGHT ?? fileURLToPath(new URL("../../target/debug/spellwright", import.meta.url));
/** Chromium is told that this name is loopback. Unlike localhost, it is not a secure context. */
export const PLAIN_HOST = "table.test";
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 860 } };

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let launched;

function browser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"];
  return (launched ??= chromium.launch({ executablePath, args: [...quiet, `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`] }));
}

after(async () => (await launched)?.close());

/**
 * Starts a table that stops with the test. A script error or a breach of the content policy fails the test.
 * @param {import("node:test").TestContext} t
 * @param {{ demo?: boolean, host?: string, publicUrl?: string }} [options] `host` is the name that browsers use.
 */
export async function startTable(t, { demo = true, host = "127.0.0.1", publicUrl } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "spellwright-"));
  const settings = { cwd: folder, env: { ...process.env, SPELLWRIGHT_CAMPAIGN: join(folder, "campaign") } };
  const [contexts, errors] = [[], []];
  let server;

  const table = {
    folder,
    port: "0",
    origin: "",
    gmLink: "",

    /**
     * Runs the terminal on the same campaign.
     * @param {...string} words
     */
    run: (...words) => execFileSync(BINARY, words, { ...settings, encoding: "utf8", stdio: "pipe" }),

    async start() {
      // Invite is held to loopback, so that no test listens on a real network.
      const flags = ["--port", table.port, "--lan-address", "127.0.0.1"];
      if (publicUrl || host === PLAIN_HOST) flags.push("--public-url", publicUrl ?? `http://${host}`);
      server = spawn(BINARY, ["serve", ...flags], { ...settings, stdio: ["ignore", "pipe", "inherit"] });
      for await (const line of createInterface(server.stdout)) {
        if (!line.includes("http://")) continue;
        const link = Object.assign(new URL(line.trim()), { hostname: host });
        return Object.assign(table, { port: link.port, origin: link.origin, gmLink: link.href });
      }
      assert.fail("the server printed no link");
    },

    async stop() {
      if (server.kill("SIGKILL")) await once(server, "exit");
    },

    /**
     * A browser of its own, with no cookies.
     * @param {Device} [device]
     * @returns {Promise<Page>}
     */
    async stranger(device = PHONE) {
      const context = await (await browser()).newContext(device);
      contexts.push(context);
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      context.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
      return context.newPage();
    },

    /** @param {Device} [device] */
    async gm(device) {
      const page = await table.stranger(device);
      await page.goto(table.gmLink);
      return page;
    },

    /**
     * Sends a request with the GM's token.
     * @param {string} path
     * @param {object} [body] Makes it a POST.
     */
    async ask(path, body) {
      const headers = { authorization: `Bearer ${table.gmLink.split("/").pop()}`, "content-type": "application/json" };
      const request = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
      const reply = await fetch(`http://127.0.0.1:${table.port}${path}`, request);
      return reply.ok ? reply : assert.fail(await reply.text());
    },

    /**
     * Does an action as the GM.
     * @param {number | null} character
     * @param {string} action
     * @param {Record<string, string>} [input]
     */
    act: (character, action, input) => table.ask("/api/deeds", { deed: { character, move: { type: "act", action, input } } }),

    /** @returns {Promise<string>} */
    async invite() {
      const page = await table.ask("/invite", {});
      return table.origin + (await page.text()).match(/\/join\/\w+/)[0];
    },

    /**
     * Joins through the invite, and takes a caster if one is named.
     * @param {string} name
     * @param {string} [caster]
     * @param {Device} [device]
     */
    async player(name, caster, device) {
      const page = await table.stranger(device);
      await page.goto(await table.invite());
      await page.getByLabel("Your name").fill(name);
      await page.getByRole("button", { name: "Take a seat" }).click();
      await page.getByRole("heading", { name: "Choose your caster" }).waitFor();
      if (caster) {
        await page.getByRole("button", { name: caster }).click();
        await page.waitForURL(/\/sheet\//);
      }
      await connected(page);
      return page;
    },
  };

  t.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    await table.stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });
  await table.start();
  if (demo) await table.act(null, "demo");
  return table;
}

/**
 * Waits until a live screen has its stream.
 * @param {Page} page
 */
export const connected = (page) => page.locator("#live[data-connected]").waitFor();

/**
 * Fails on any serious fault that axe-core finds, or if the page scrolls sideways.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)), []);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${page.url()} is ${width} px wide`);
}
