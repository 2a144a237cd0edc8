import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import { factsOf, realPath } from "@/server/execution/files";

export type Access = "hide" | "read" | "write";

/** What a command may do at a real path and below it. Where no rule applies, it may read. */
export interface Rule {
  path: string;
  access: Access;
  isFolder: boolean;
}

/**
 * Orders rules from the outermost to the innermost, which wins, and drops those that change nothing. Of two for one
 * path the later wins. A rule to read only ever opens: it takes no right to write away.
 */
export function settle(rules: Rule[]): Rule[] {
  const byPath = new Map<string, Rule>();
  for (const rule of rules) {
    if (rule.access !== "read" || byPath.get(rule.path)?.access !== "write") byPath.set(rule.path, rule);
  }
  const settled: Rule[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const around = settled.findLast(({ path }) => isWithin(rule.path, path))?.access ?? "read";
    if (rule.access === "read" ? around === "hide" : rule.access !== around) settled.push(rule);
  }
  return settled;
}

/** A rule for each of the paths that exists. It is for the real path, so that no link leads round it. */
export function rulesFor(access: Access, paths: string[]): Rule[] {
  return paths.flatMap((given) => {
    const path = realPath(given);
    const facts = path && statSync(path, { throwIfNoEntry: false });
    return path && facts ? [{ path, access, isFolder: facts.isDirectory() }] : [];
  });
}

/** Folders of sockets and tickets that act as the user: ssh-agent, tmux, the display, editors. */
const SESSIONS =
  /^(ssh-|tmux-|screen|uscreens|zellij-|gpg-|dbus-|krb5cc|keyring-|vscode-|emacs\d|nvim|podman-|claude-\d+$|\.(X11|ICE|XIM|font)-unix|\.?(org\.chromium|com\.google\.Chrome)|com\.apple\.launchd)/;
/** Tests reach a local database through these, as they could over the network. */
const DATABASES = /^(\.s\.PGSQL\.|mysql)/;
/** Each entry that is shown adds to a command's start. */
const MOST_SHOWN = 400;

export interface TmpEntry {
  name: string;
  isFolder: boolean;
  isLink: boolean;
}

export interface HostTmp {
  path: string;
  /** The newest entries, which commands may read. */
  shown: TmpEntry[];
  hidden: TmpEntry[];
}

/** Sorts what the machine's own /tmp holds. */
export function readHostTmp(path: string): HostTmp {
  const entries = readdirSync(path).flatMap((name) => {
    const facts = factsOf(join(path, name));
    if (!facts) return [];
    const isSession = SESSIONS.test(name) || (facts.isSocket() && !DATABASES.test(name));
    return [{ name, isFolder: facts.isDirectory(), isLink: facts.isSymbolicLink(), isSession, at: facts.mtimeMs }];
  });
  const others = entries.filter(({ isSession }) => !isSession).sort((a, b) => b.at - a.at);
  return { path, shown: others.slice(0, MOST_SHOWN), hidden: entries.filter((one) => one.isSession && !one.isLink) };
}
