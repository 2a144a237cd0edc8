import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let root: string | undefined;

/** A new folder outside the project, removed when the process ends. */
export function temporaryFolder(name: string): string {
  if (!root) {
    const made = realpathSync(mkdtempSync(join(tmpdir(), "loopboard-test-")));
    process.once("exit", () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    root = made;
  }
  return mkdtempSync(join(root, `${name}-`));
}

let writableRoot: string | undefined;

/** A goal's `sandbox` setting that lets its agents and checks write to every `writableFolder`. */
export function mayWrite(): { write: string[] } {
  writableRoot ??= temporaryFolder("writable");
  return { write: [writableRoot] };
}

/** A new folder in which the commands of a goal with `sandbox: mayWrite()` can leave signs for the test. */
export function writableFolder(name: string): string {
  return mkdtempSync(join(mayWrite().write[0] ?? "", `${name}-`));
}
