// Each archive of `tools/build-release`. On Linux, that for Windows runs under Wine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";

import { assertAllPass, requests } from "./cases.js";
import { ARCHIVES, Program } from "./program.js";

const NATIVE = process.env.ROLLBOOK ?? "target/debug/rollbook";
const SCENES_OF_EACH_GAME = 12;
const sample = { request: { do: "new", book: "earthdawn", sample: true } };

/** A game's first scenes, each as its steps and whether they are refused. */
function scenes(book) {
  const all = readFileSync(`tests/scenes/${book}.scenes`, "utf8")
    .split(/^scene .*$/m)
    .slice(1, SCENES_OF_EACH_GAME + 1);
  const step = (line) => ({ line: line.split("=>")[0].trim(), isRefused: /=>.*\brefused\b/.test(line) });
  return all.map((scene) =>
    scene
      .split("\n")
      .filter((line) => /^ +[^ #]/.test(line))
      .map(step),
  );
}

const post = (link, name, body) => fetch(`${link}/api/${name}`, { method: "POST", body: JSON.stringify(body) });

test("there is an archive to try", () => assert.ok(ARCHIVES.length));

for (const archive of ARCHIVES) {
  describe(archive, () => {
    let program;
    before(() => (program = new Program(archive)));
    after(() => program.remove());

    test("every case passes", () => assertAllPass(program.batch(requests)));

    test("scenes play, and go as they do in the build that `cargo test` checks", () => {
      for (const book of ["earthdawn", "fluid", "immortal"]) {
        for (const [number, steps] of scenes(book).entries()) {
          const lines = [{ request: { do: "new", book } }, ...steps.map(({ line }) => ({ line }))];
          const file = `${book}-${number}.rollbook`;
          const answers = program.batch(lines, "--campaign", file).slice(1);
          assert.deepEqual(
            answers.map((answer) => "error" in answer),
            steps.map((step) => step.isRefused),
            file,
          );
          // What one system has stored, the other reads.
          const log = execFileSync(NATIVE, ["log", "--json", "--campaign", join(program.home, file)], {
            encoding: "utf8",
          });
          assert.equal(program.run(["log", "--json", "--campaign", file]).stdout, log);
          const checks = answers.flatMap((answer, place) => (steps[place].line.includes("--dice") ? [answer] : []));
          const twin = execFileSync(NATIVE, ["batch", "--campaign", join(program.home, `twin-${file}`)], {
            input: lines.map((line) => JSON.stringify(line)).join("\n"),
            encoding: "utf8",
          });
          const expected = twin
            .trim()
            .split("\n")
            .slice(1)
            .map(JSON.parse)
            .filter((_, place) => steps[place].line.includes("--dice"));
          const result = ({ entries = [] }) =>
            entries.map(({ outcome, total, values }) => ({ outcome, total, values }));
          assert.deepEqual(checks.map(result), expected.map(result), file);
        }
      }
    });

    test("a program that is killed loses no entry that it has shown", async () => {
      const [campaign, shown] = [["--campaign", "killed.rollbook"], []];
      program.batch([sample], ...campaign);
      for (let round = 1; round <= 8; round += 1) {
        const child = program.start(["batch", ...campaign]);
        child.stdin.on("error", () => undefined);
        for (let turn = 0; turn < 300; turn += 1)
          child.stdin.write(`{"line": "note ${round}-${turn} ${"x".repeat(4000)}"}\n`);
        let count = 0;
        for await (const line of createInterface(child.stdout)) {
          if (line.endsWith("}]}")) shown.push(line.match(/\d+-\d+ x/)[0]);
          if (++count === round) child.kill("SIGKILL");
        }
        await child.ended;
        assert.ok(count >= round && count < 300, `${count} answers`);
        const log = program.run(["log", "--json", ...campaign]).stdout;
        assert.deepEqual(
          shown.filter((note) => !log.includes(note)),
          [],
        );
      }
      assert.ok(shown.length >= 36);
    });

    test("the deepest expression fits the stack", () => {
      assert.equal(program.batch([{ op: "odds", expression: `${"-".repeat(990)}1d2` }])[0].total.mean, 1.5);
    });

    test("with no words and no desktop, it only says how to begin", () => {
      assert.match(program.run([]).stdout, /the rulebook that rolls/);
    });

    test("it opens the screen, opens the same table again, seats a player, and is stopped from the page", async () => {
      // A real Windows or macOS account has documents of its own, which a test must leave alone.
      const isLinux = process.platform === "linux";
      const words = !isLinux ? ["start", "--campaign", "own.rollbook"] : program.isInWine ? ["start"] : [];
      const click = () => program.start(words, words.length ? {} : { WAYLAND_DISPLAY: "none" });
      const clicks = [click()];
      // Two batch files cannot add to one file at once. Elsewhere both clicks come together.
      if (archive.endsWith(".zip")) await program.opened(0);
      clicks.push(click());
      const addresses = [await program.opened(0), await program.opened(1)];
      const [link, again] = await Promise.all(addresses.map(async (address) => (await fetch(address)).url));
      assert.match(link, /^http:\/\/127\.0\.0\.1:\d+\/t\/\w+$/);
      assert.equal(again, link);
      assert.ok(!addresses.join().includes(link.split("/").pop()), "the link is on a command line");
      assert.equal(await Promise.race(clicks.map((own) => own.ended)), 0);
      if (isLinux) assert.match(await (await fetch(link)).text(), /kept in <code>[^<]*Documents.rollbook</);

      await post(link, "start", { book: "earthdawn", sample: true });
      assert.ok((await post(link, "program", { do: "let-phones-join" })).ok);
      const { token } = await (await post(link, "seats", { do: "take", name: "Ana" })).json();
      const ana = link.replace(/\w+$/, token);
      assert.ok((await post(ana, "command", { line: "check me conversation vs grum" })).ok);
      assert.match(await (await fetch(link)).text(), /Ana: Conversation vs Grum/);
      assert.equal((await post(ana, "program", { do: "stop" })).status, 403);
      assert.ok((await post(link, "program", { do: "stop" })).ok);
      assert.deepEqual(await Promise.all(clicks.map((own) => own.ended)), [0, 0]);
    });

    test("with a damaged campaign it still opens, and says so", async () => {
      writeFileSync(join(program.home, "damaged.rollbook"), "SQLite format 3");
      const table = program.start(["start", "--campaign", "damaged.rollbook"]);
      const page = await fetch(await program.opened(2));
      assert.match(await page.text(), /is not a rollbook campaign, or is cut off.*Start a campaign/s);
      await post(page.url, "program", { do: "stop" });
      assert.equal(await table.ended, 0);
    });

    test("it needs no library of the system's", { skip: !archive.includes("linux") || process.getuid() !== 0 }, () => {
      const root = join(program.home, "empty");
      mkdirSync(root);
      copyFileSync(program.file, join(root, "rollbook"));
      const run = (...words) => execFileSync("/usr/sbin/chroot", [root, "/rollbook", ...words], { encoding: "utf8" });
      run("new", "earthdawn");
      assert.match(run("add", "Ana", "charisma=16"), /Ana/);
    });
  });
}
