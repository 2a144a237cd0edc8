import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import { pathsReadBy } from "@/lib/decisions/landing/pins";
import type { Hashes, SandboxPolicy } from "@/lib/model/sandbox";
import type { Workspace } from "@/lib/model/settings";
import { canBeHeld, realPath } from "./places";

/** Past this much, a file is known by its size and its change time, which cannot be set back. */
const BYTES_READ = 8_000_000;
const MOST_ENTRIES = 5000;
/** Running a check rewrites these, or they are too large to walk. */
const LEFT_OUT = /^(\.git|node_modules|\.venv|__pycache__|\.pytest_cache|\.DS_Store)$/;

function hashOf(top: string): string {
  const hash = createHash("sha256");
  const queue = [""];
  let bytes = 0;
  for (const name of queue) {
    const path = join(top, name);
    hash.update(`\0${name}\0`);
    try {
      const facts = statSync(path, { bigint: true });
      if (facts.isDirectory()) {
        const names = readdirSync(path).filter((entry) => !LEFT_OUT.test(entry));
        queue.push(
          ...names
            .sort()
            .slice(0, MOST_ENTRIES - queue.length)
            .map((entry) => join(name, entry)),
        );
      } else if (facts.isFile()) {
        bytes += Number(facts.size);
        hash.update(bytes <= BYTES_READ ? readFileSync(path) : `${facts.size} ${facts.ctimeNs}`);
      }
    } catch {
      hash.update("unreadable");
    }
  }
  return hash.digest("hex");
}

/**
 * The hashes of the files and folders outside the repository that a check names, as they are at this very moment.
 * The machine's programs are left out, and so is what the goal lets every command write.
 */
export function hashNamedFiles(
  command: string,
  { workspace, policy, hidden }: { workspace: Workspace | null; policy: SandboxPolicy; hidden: boolean },
): Hashes {
  const writable = hidden ? [] : policy.write.flatMap((path) => realPath(path) ?? []);
  return Object.fromEntries(
    pathsReadBy(command).flatMap((named) => {
      const path = realPath(named);
      if (!path || writable.some((folder) => isWithin(path, folder))) return [];
      return canBeHeld(path, workspace?.checkout ? [workspace.checkout] : []) ? [[named, hashOf(path)]] : [];
    }),
  );
}
