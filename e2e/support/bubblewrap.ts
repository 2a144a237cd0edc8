import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./temporary";

const REFUSES = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1";

/** A PATH whose first bubblewrap is this script, until `mend` is called. */
export function brokenBubblewrap(script = REFUSES): { PATH: string; mend(): void } {
  const bwrap = join(temporaryFolder("bin"), "bwrap");
  writeFileSync(bwrap, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${dirname(bwrap)}:${dirname(process.execPath)}:/usr/bin:/bin`, mend: () => rmSync(bwrap) };
}
