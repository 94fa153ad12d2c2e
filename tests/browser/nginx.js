// A real nginx on loopback, in front of a table.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { PLAIN_HOST, startTable } from "./harness.js";

const RECIPE = readFileSync(new URL("../../docs/remote.md", import.meta.url), "utf8").match(/```nginx\n(.*?)```/s)[1];
const PATH = `${process.env.PATH}${delimiter}/usr/sbin`;

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Starts a table behind the manual's recipe, and points its links at the proxy.
 * @param {import("node:test").TestContext} t
 * @param {string} [more] Directives to add.
 */
export async function startRemoteTable(t, more = "") {
  const port = await freePort();
  const origin = `https://${PLAIN_HOST}:${port}`;
  let stop = async () => {};
  // Before the table's own ending, which removes the folder.
  t.after(() => stop());
  const table = await startTable(t, { publicUrl: origin });

  const inFolder = { cwd: table.folder, env: { PATH } };
  const certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test";
  execFileSync("openssl", certify.split(" "), { ...inFolder, stdio: "pipe" });
  const site = RECIPE.replaceAll("/etc/letsencrypt/live/table.example.org/", "")
    .replace("table.example.org", PLAIN_HOST)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("7735;", `${table.port}; ${more}`);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  const settings = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch} ${site} }`;
  writeFileSync(join(table.folder, "nginx.conf"), settings);
  const nginx = spawn("nginx", ["-p", table.folder, "-c", "nginx.conf", "-e", "stderr"], { ...inFolder, stdio: "inherit" });
  stop = async () => nginx.kill("SIGKILL") && (await once(nginx, "exit"));
  // It writes this once it is listening.
  while (nginx.exitCode === null && !existsSync(join(table.folder, "nginx.pid"))) await sleep(10);

  return Object.assign(table, { origin, gmLink: origin + new URL(table.gmLink).pathname });
}
