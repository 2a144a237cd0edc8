import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refuse } from "@/lib/core/refusal";
import type { Workspace } from "@/lib/goal/settings";
import { commonDir } from "@/server/execution/git/branch";
import { git } from "@/server/execution/git/git";

/** An empty repository for commits like `commit`, whose history ends at `shallow`. */
export async function initRepository(gitDir: string, commit: string, shallow: string[]): Promise<void> {
  await mkdir(gitDir, { recursive: true });
  const format = commit.length === 64 ? "sha256" : "sha1";
  await git(gitDir, ["init", "-q", "--bare", "--template=", `--object-format=${format}`]);
  if (shallow.length > 0) await writeFile(join(gitDir, "shallow"), `${shallow.join("\n")}\n`);
}

/** Makes a repository that reads the goal's objects and writes nothing there. Returns where its history ends. */
export async function borrowObjects(workspace: Workspace, gitDir: string, commit: string): Promise<string[]> {
  const source = await commonDir(workspace.gitDir).catch(() =>
    refuse("workspace_unavailable", `The goal's repository cannot be read. Put it back at ${workspace.gitDir}.`),
  );
  const ends = join(source, "shallow");
  const shallow = existsSync(ends) ? (await readFile(ends, "utf8")).split("\n").filter(Boolean) : [];
  await initRepository(gitDir, commit, shallow);
  await writeFile(join(gitDir, "objects", "info", "alternates"), `${join(source, "objects")}\n`);
  return shallow;
}
