import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { folderWith } from "../testing";

/** Runs the step as a user who is not root, on a PATH that holds only stand-ins. Returns what sudo was asked. */
async function ensureWith({ sudo, programs = ["apt-get"], env = {} }) {
  const bin = await folderWith({
    ...Object.fromEntries(programs.map((name) => [name, ""])),
    sudo: `#!/bin/sh\necho "$*" >> "$PATH/asked"\n${sudo}\n`,
  });
  const script = `process.getuid = () => 1000; await (await import("${import.meta.dirname}/sandbox.js")).ensureSandbox()`;
  const options = { env: { PATH: bin, ...env }, extendEnv: false };
  const { stderr } = await execa(process.execPath, ["--input-type=module", "-e", script], options);
  const asked = existsSync(join(bin, "asked")) ? readFileSync(join(bin, "asked"), "utf8").trim().split("\n") : [];
  return { asked: asked.map((line) => line.replace(/env .* \d+ /, "")), stderr };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("bubblewrap is installed where sudo needs no password, after an update if that is needed", async () => {
  const sudo = 'case "$*" in *update*) : > "$PATH/lists";; *install*) [ -e "$PATH/lists" ];; esac';
  const install = "-n apt-get install -y bubblewrap";
  const { asked, stderr } = await ensureWith({ sudo });
  expect(asked).toEqual(["-n true", install, "-n apt-get update -qq", install]);
  expect(stderr).not.toContain("not installed");
});

onLinux("where sudo would ask, the start goes on and gives the command", async () => {
  expect(await ensureWith({ sudo: "exit 1", programs: ["dnf"] })).toEqual({
    asked: ["-n true"],
    stderr: expect.stringContaining("Run: sudo dnf install -y bubblewrap"),
  });
});

onLinux.each([{ programs: ["apt-get", "bwrap"] }, { env: { LOOPBOARD_SANDBOX: "off" } }])(
  "nothing is installed with %j",
  async (machine) => expect(await ensureWith({ sudo: "", ...machine })).toEqual({ asked: [], stderr: "" }),
);
