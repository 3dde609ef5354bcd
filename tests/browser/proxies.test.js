// The manual's two proxies, run for real, with the table going down behind them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { Table, button, say, sees } from "./support.js";

const manual = readFileSync(new URL("../../docs/web-table.md", import.meta.url), "utf8");
const snippet = (word) =>
  manual
    .split("```text\n")
    .find((block) => block.split("```")[0].includes(word))
    .split("```")[0];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Each gives its command and its configuration, for plain HTTP on loopback. It logs to standard error. */
const PROXIES = {
  nginx: (port, file) => [
    ["nginx", "-e", "stderr", "-c", file],
    `daemon off; master_process off; pid ${file}.pid; error_log stderr; events {}
    http {
      ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${file}.${kind};`).join(" ")}
      access_log ${file}.access;
      server { listen 127.0.0.1:${port}; ${snippet("proxy_pass")} }
    }`,
  ],
  caddy: (port, file) => [
    ["caddy", "run", "--adapter", "caddyfile", "--config", file],
    snippet("reverse_proxy")
      .replace("{", "{\n admin off")
      .replace("table.example.org {", `http://localhost:${port} {\n bind 127.0.0.1`),
  ],
};

async function answers(address, proxy) {
  while (!(await fetch(address, { signal: AbortSignal.timeout(1000) }).catch(() => null))) {
    assert.equal(proxy.exitCode, null, "the proxy did not start");
    await new Promise((rested) => setTimeout(rested, 100));
  }
}

for (const [name, configured] of Object.entries(PROXIES)) {
  test(`behind ${name}, the table is played and restarted, and no link gets into the log`, async () => {
    const [outer, inner] = [await freePort(), await freePort()];
    const table = await Table.open({ port: inner, options: ["--public-url", `http://localhost:${outer}`] });
    const file = join(table.folder, "proxy");
    const [[program, ...words], configuration] = configured(outer, file);
    writeFileSync(file, configuration.replaceAll("127.0.0.1:7654", `127.0.0.1:${inner}`));
    const env = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: table.folder };
    const proxy = spawn(program, words, { env, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    proxy.stderr.on("data", (piece) => (log += piece));
    try {
      await answers(table.origin, proxy);
      const [screen, ana] = [await table.gameMaster("Earthdawn"), await table.player("Ana")];
      await table.stop();
      await Promise.all([screen, ana].map((page) => page.waitForSelector("#offline:visible")));
      await button(ana, "Luck").click();
      const late = await table.browser.newPage();
      for (const link of [table.links.game_master, table.links.invitation]) await late.goto(link).catch(() => null);
      await table.start();
      await screen.waitForSelector("#offline", { state: "hidden" });
      await say(screen, "wait 1h");
      await sees(ana, "#log li", "1 hour later");
      assert.match(log, /refused/);
      const tokens = [screen.url(), ana.url(), table.links.invitation].map((address) => address.slice(-32));
      assert.deepEqual(
        tokens.filter((token) => log.includes(token)),
        [],
      );
    } finally {
      proxy.kill("SIGKILL");
      await table.close();
    }
  });
}
