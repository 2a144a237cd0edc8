import { ensureBrowser } from "./setup/browser.js";
import { ensureDependencies } from "./setup/dependencies.js";
import { ensurePrismaClient } from "./setup/prisma-client.js";
import { ensureSandbox } from "./setup/sandbox.js";
import { ensureServer } from "./setup/server.js";
import { main, SetupError } from "./setup/shell.js";
import { ensureWeb } from "./setup/web.js";

const steps = new Map([
  ["packages", ensureDependencies],
  ["client", ensurePrismaClient],
  ["server", ensureServer],
  ["web", ensureWeb],
  ["sandbox", ensureSandbox],
  ["browser", ensureBrowser],
]);

await main(async () => {
  for (const name of process.argv.slice(2)) {
    const step = steps.get(name);
    if (!step) throw new SetupError(`there is no build step "${name}". Choose from: ${[...steps.keys()].join(", ")}.`);
    await step();
  }
});
