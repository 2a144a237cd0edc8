// package.json starts this with `exec`: Debian's sh would otherwise stay in between and swallow npm's signals.
import { delimiter, dirname, join, sep } from "node:path";
import { ensureSandbox } from "./setup/sandbox.js";
import { ensureServer } from "./setup/server.js";
import { main, root } from "./setup/shell.js";
import { ensureWeb } from "./setup/web.js";

await main(async () => {
  await ensureSandbox();
  await ensureServer();
  await ensureWeb();
});

// Undo what npm did: a relative path means what it meant where it was typed, and a project's check
// must not find Loopboard's own tsc or vitest on PATH.
process.chdir(process.env.INIT_CWD ?? ".");
process.env.PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !addedByNpm(folder))
  .join(delimiter);

// The server runs in this very process, so it gets every signal and sets the exit code itself.
process.argv.splice(2, 0, "serve");
await import("../bin/loopboard.js");

/**
 * npm adds the node_modules/.bin of the package and of every folder above it.
 * @param {string} folder
 * @returns {boolean}
 */
function addedByNpm(folder) {
  return (
    folder.endsWith(join("node_modules", ".bin")) && join(root, sep).startsWith(join(dirname(dirname(folder)), sep))
  );
}
