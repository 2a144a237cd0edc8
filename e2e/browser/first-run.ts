import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { calculator, makeRepository } from "../support/repository";
import { temporaryFolder } from "../support/temporary";
import { cardIn, drag, expect } from "./support";

/** A repository with tests, and a PATH whose one client is a stand-in: it knows its version, and its turn waits. */
export function repositoryWithClient(): { repo: string; PATH: string } {
  const bin = temporaryFolder("bin");
  const script = '#!/bin/sh\n[ "$1" = --version ] && exec echo codex-cli 1.2.3\nexec sleep 600\n';
  writeFileSync(join(bin, "codex"), script, { mode: 0o755 });
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } });
  const repo = makeRepository({ ...calculator.files, "package.json": manifest });
  return { repo, PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin` };
}

/** A newcomer types two lines, and takes what is offered: the repository, its checks and the client. */
export async function firstRun(page: Page, reached: (step: string) => void = () => {}): Promise<void> {
  const press = (name: string | RegExp): Promise<void> => page.getByRole("button", { name }).click();
  await page.getByRole("link", { name: /^Create a goal on / }).click();
  reached("The welcome page");
  await page.getByLabel("Objective").fill("Sums should be right");

  await expect(page.getByLabel("Test", { exact: true })).toHaveValue(/--test/, { timeout: 30_000 });
  reached("Checks are suggested");
  await press("Create goal");
  await press("Add the first card");
  await page.getByLabel("Title").fill("add subtracts");
  await press("Create card");
  await press("Add Codex");
  await page.getByText("Drag a card to Running").waitFor();
  reached("A goal, a card and an agent");
  await drag(page, "SUMS-1", "running");
  await cardIn(page, "running", "SUMS-1").getByText("codex is working").waitFor();
  reached("The card is running");
}
