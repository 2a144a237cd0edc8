import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Artifacts } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { knownSecrets } from "@/server/base/secrets";
import { listTree } from "./trees";

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | null>;

export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "loopboard 测试 ")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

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
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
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
