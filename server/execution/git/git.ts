import { type Captured, capture } from "@/server/execution/process/capture";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { toolTag } from "@/server/execution/process/tree";

/** The user's hooks, signing and habits must not change what Loopboard's own git calls do. */
const settings = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "commit.gpgSign=false",
  "log.showSignature=false",
  "color.ui=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
  // The log names commits, so they have to be on the disk before it does.
  "core.fsync=committed",
  "core.fsyncMethod=batch",
  "safe.bareRepository=all",
].flatMap((setting) => ["-c", setting]);

const fixedEnvironment = {
  GIT_AUTHOR_NAME: "Loopboard",
  GIT_AUTHOR_EMAIL: "loopboard@localhost",
  GIT_COMMITTER_NAME: "Loopboard",
  GIT_COMMITTER_EMAIL: "loopboard@localhost",
  GIT_TERMINAL_PROMPT: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  LC_ALL: "C",
};

const TIMEOUT_MS = 10 * 60_000;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

export type GitResult = Captured;

/** For calls whose failure is an answer. */
export function tryGit(folder: string, args: string[], { input, env }: GitOptions = {}): Promise<GitResult> {
  return capture("git", ["-C", folder, ...settings, ...args], {
    input,
    env: { ...allowedEnvironment(["SSH_AUTH_SOCK", "GIT_SSH_COMMAND"]), ...fixedEnvironment, ...toolTag(), ...env },
    timeout: TIMEOUT_MS,
  });
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(folder, args, options);
  if (exitCode !== 0) throw new Error(`git ${args[0]} failed in ${folder}: ${stderr.trim()}`);
  return stdout;
}

/** Splits the output of a `-z` call. */
export function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

export function nulTerminated(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
