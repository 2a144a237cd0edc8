import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Launcher } from "@/server/execution/process/run";
import { bubblewrapArguments } from "./bubblewrap";
import { readHostTmp } from "./host-tmp";
import { realPath } from "./places";
import { type Rule, settle } from "./rules";
import { seatbeltProfile } from "./seatbelt";

export interface Layout {
  /** The command's own folder for temporary files. A rule must let it write there. */
  scratch: string;
  rules: Rule[];
  /** Paths that must stay exactly where they are, if they are under /tmp. */
  inUse: string[];
  /** On macOS, clients keep their logins in the keychain. */
  keychain: boolean;
}

/** Starts commands within the layout, by `program`: bubblewrap, or on macOS `sandbox-exec`. */
export function confine(program: string, { scratch, rules: given, inUse, keychain }: Layout): Launcher {
  const rules = settle(given);
  const hostTmp = readHostTmp(realPath("/tmp") ?? "/tmp");
  const ownTmp = join(scratch, "tmp");
  // Not /tmp itself, where tools would find the caches that they left in the machine's, and could not write to them.
  const name = `lb-${basename(scratch)}`;
  mkdirSync(join(ownTmp, name), { recursive: true });
  const temporary = (TMPDIR: string): Record<string, string> => ({
    TMPDIR,
    XDG_RUNTIME_DIR: TMPDIR,
    CLAUDE_CODE_TMPDIR: TMPDIR,
  });

  if (process.platform === "darwin") {
    const profile = seatbeltProfile(rules, hostTmp, { keychain });
    return ({ file, args, cwd, env }) => ({
      file: program,
      args: ["-p", profile, file, ...args],
      cwd,
      env: { ...env, ...temporary(ownTmp) },
    });
  }
  const options = bubblewrapArguments(rules, ownTmp, hostTmp, inUse);
  // As root, tar gives each file its owner from the archive, which takes a capability.
  const asRoot: Record<string, string> = process.getuid?.() === 0 ? { TAR_OPTIONS: "--no-same-owner" } : {};
  // A socket's path may have only about a hundred bytes.
  const short = join(options.includes(ownTmp) ? hostTmp.path : ownTmp, name);
  return ({ file, args, cwd, env }) => ({
    file: program,
    args: [...options, "--chdir", realPath(cwd) ?? cwd, "--", file, ...args],
    cwd,
    env: { ...env, ...temporary(short), ...asRoot },
    reportsStatus: true,
  });
}
