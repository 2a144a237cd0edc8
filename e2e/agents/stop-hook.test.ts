import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { calculator, makeRepository, writeFiles } from "../support/repository";
import { bin, projectRoot } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { client } from "./plugin-client";

test("Claude Code is sent back by the plugin's stop hook, and then finishes", async () => {
  const repo = makeRepository({ ...calculator.files, "loopboard.json": JSON.stringify({ checks: calculator.checks }) });
  const { model, run: claude, programs } = await client("claude");
  symlinkSync(bin, join(programs, "loopboard"));
  symlinkSync(await which("find"), join(programs, "find"));
  await claude(["plugin", "marketplace", "add", projectRoot]);
  await claude(["plugin", "install", "loopboard@loopboard"]);

  const drafts = temporaryFolder("drafts");
  const writes = (name: "fix" | "falseFix") => {
    writeFiles(join(drafts, name), calculator[name]);
    return {
      run: Object.keys(calculator[name])
        .map((file) => `cat ${drafts}/${name}/${file} > ${file}`)
        .join(" && "),
    };
  };
  model.play([writes("falseFix"), { say: "Fixed." }, writes("fix"), { say: "Now it adds." }]);
  const flags = [
    "--output-format",
    "stream-json",
    "--verbose",
    "--permission-mode",
    "dontAsk",
    "--allowedTools",
    "Bash",
  ];
  const { stdout } = await claude(["-p", ...flags, "--add-dir", drafts], repo, "Make add add.");

  expect(model.requests.map(({ body }) => /Loopboard: Failed.*adds two numbers/.test(body))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect(stdout).toContain("Loopboard: Proven.");
  expect(JSON.parse(stdout.split("\n").at(-1))).toMatchObject({ is_error: false, result: "Now it adds." });
}, 600_000);
