import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { briefing } from "./client";

test("points once to each of the repository's instructions, and to its skills", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "loopboard-briefing-"));
  context.onTestFinished(() => rmSync(cwd, { recursive: true }));
  const said = (projectSettings = false) => briefing({ cwd, prompt: "Do it." }, { resumed: false, projectSettings });
  expect(said()).toBe("Do it.");

  mkdirSync(join(cwd, ".claude/skills"), { recursive: true });
  for (const name of ["AGENTS.md", ".claude/CLAUDE.md"]) writeFileSync(join(cwd, name), "Be brief.");
  symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md"));
  expect(said()).toMatch(/Read AGENTS\.md and \.claude\/CLAUDE\.md first.*\.claude\/skills/s);
  expect(said(true)).toBe("Do it.");
});
