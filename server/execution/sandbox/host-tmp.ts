import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";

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

/** Null for what has just been deleted, and for a mount that does not answer. */
function factsOf(path: string): Stats | null {
  try {
    return lstatSync(path);
  } catch {
    return null;
  }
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
