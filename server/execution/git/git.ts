import { LRUCache } from "lru-cache";
import { say } from "@/lib/messages/message";
import { Explained, refuse } from "@/lib/messages/refusal";
import { type Captured, capture } from "@/server/execution/process/capture";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { toolTag } from "@/server/execution/process/tags";

/** The user's hooks, signing and habits must not change what Loopboard's own git calls do. */
const settings = [
  "core.fsmonitor=false",
  "core.quotePath=false",
  "log.showSignature=false",
  "color.ui=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
  // The log names commits, so they have to be on the disk before it does.
  "core.fsync=committed",
  "core.fsyncMethod=batch",
  "safe.bareRepository=all",
];

const fixedEnvironment = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  LC_ALL: "C",
};

export const ownIdentity = {
  GIT_AUTHOR_NAME: "Loopboard",
  GIT_AUTHOR_EMAIL: "loopboard@localhost",
  GIT_COMMITTER_NAME: "Loopboard",
  GIT_COMMITTER_EMAIL: "loopboard@localhost",
};

/** An agent's `.gitattributes` can name any filter or merge driver that a configuration defines, so none is read. */
const unconfigured = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", ...ownIdentity };

/** How the user's git finds its settings, their name, their keys and the agents that hold those. */
const usersVariables = [
  ...Object.keys(ownIdentity),
  ..."EMAIL GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM SSH_AUTH_SOCK GIT_SSH_COMMAND".split(" "),
  ..."GNUPGHOME GPG_TTY DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS".split(" "),
];

const TIMEOUT_MS = 10 * 60_000;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** More settings, as `name=value`. */
  config?: string[];
  /** With the user's configuration and credentials: for their repository and for remotes, never for a card's files. */
  asUser?: boolean;
  /** Only for a push that a person approved. */
  withHooks?: boolean;
  timeout?: number;
}

export const asUser: GitOptions = { asUser: true };

export type GitResult = Captured;

/** All that starts git, for a caller that streams its input or output. */
export function gitCall(
  folder: string,
  args: string[],
  options: GitOptions = {},
): { args: string[]; env: Record<string, string> } {
  const hooks = options.withHooks ? [] : ["core.hooksPath=/dev/null"];
  const flags = [...hooks, ...settings, ...(options.config ?? [])].flatMap((setting) => ["-c", setting]);
  const own = options.asUser
    ? allowedEnvironment(usersVariables)
    : { ...allowedEnvironment(["SSH_AUTH_SOCK"]), ...unconfigured };
  return {
    args: ["-C", folder, ...flags, ...args],
    env: { ...own, ...fixedEnvironment, ...toolTag(), ...options.env },
  };
}

/** For calls whose failure is an answer. */
export function tryGit(folder: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const call = gitCall(folder, args, options);
  return capture("git", call.args, { input: options.input, env: call.env, timeout: options.timeout ?? TIMEOUT_MS });
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(folder, args, options);
  if (exitCode !== 0) throw new Explained(say("git.failedIn", { args: args[0] ?? "", folder, stderr: stderr.trim() }));
  return stdout;
}

/** Splits the output of a `-z` call. */
export function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

export function nulTerminated(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}

export const lines = (output: string): string[] => output.split("\n").filter(Boolean);

/** `git merge-tree --write-tree` came with it. */
const OLDEST_GIT = "2.38";

export const isAtLeast = (version: string, oldest: string): boolean =>
  version.localeCompare(oldest, "en", { numeric: true }) >= 0;

let recentGit: string | undefined;

/** Its version. */
export async function requireGit(): Promise<string> {
  if (recentGit) return recentGit;
  const { stdout } = await tryGit("/", ["version"]);
  const found = /\d+(\.\d+)+/.exec(stdout)?.[0] ?? "0";
  if (!isAtLeast(found, OLDEST_GIT))
    refuse("workspace_unavailable", say("git.tooOld", { git: OLDEST_GIT, stdout: stdout || say("git.none") }));
  recentGit = found;
  return found;
}

/** Only a whole object id always means the same thing. */
export const isObjectId = (name: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);

/** Answers that cannot change, such as a commit's tree. Git is asked once, even by callers that come together. */
export class Answers<Value> {
  private readonly known: LRUCache<string, Promise<Value>>;

  constructor(max: number) {
    this.known = new LRUCache({ max });
  }

  get(repo: string, id: string): Promise<Value> | undefined {
    return this.known.get(`${repo}\0${id}`);
  }

  set(repo: string, id: string, answer: Value | Promise<Value>): Promise<Value> {
    const [key, promise] = [`${repo}\0${id}`, Promise.resolve(answer)];
    if (id.split(" ").every(isObjectId)) this.known.set(key, promise);
    promise.catch(() => this.known.delete(key));
    return promise;
  }

  of(repo: string, id: string, ask: () => Promise<Value>): Promise<Value> {
    return this.get(repo, id) ?? this.set(repo, id, ask());
  }
}
