import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { Artifacts } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { knownSecrets } from "@/server/base/secrets";
import { removeWhole } from "@/server/execution/files";
import { listTree } from "./trees";

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | null>;

// Node reads these certificates at every start, which doubles what a check of a few lines costs.
delete process.env.NODE_EXTRA_CA_CERTS;

const root = realpathSync(mkdtempSync(join(tmpdir(), "loopboard 测试 ")));
afterAll(() => removeWhole(root));

/** It lasts as long as the test file. */
export const temporaryFolder = (): string => mkdtempSync(`${root}/`);

export function testHost(secrets: string[] = []): Host {
  const dataDir = temporaryFolder();
  const artifacts = new Artifacts(join(dataDir, "artifacts"));
  const { learn, ...redaction } = knownSecrets(secrets);
  return { dataDir, workDir: dataDir, artifacts, ...redaction, processTag: `test-${process.pid}` };
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

/** Git as a person or an agent would run it. */
export function userGit(folder: string, ...args: string[]): string {
  const settings = ["user.name=Test", "user.email=test@localhost", "commit.gpgSign=false", "maintenance.auto=false"];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

export function commitFiles(folder: string, files: Files): string {
  writeFiles(folder, files);
  userGit(folder, "add", "-A");
  userGit(folder, "commit", "-q", "--allow-empty", "-m", "Change");
  return userGit(folder, "rev-parse", "HEAD");
}

export function testRepository(files: Files): string {
  const folder = temporaryFolder();
  userGit(folder, "init", "-q", "-b", "main");
  commitFiles(folder, files);
  return folder;
}

export const filesIn = async (repo: string, tree: string): Promise<string[]> => [
  ...(await listTree(repo, tree)).keys(),
];
