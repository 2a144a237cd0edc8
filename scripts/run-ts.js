// Runs a TypeScript file of this project: node scripts/run-ts.js FILE [ARGUMENT...]
import { resolve } from "node:path";
import { importSource } from "./setup/bundle.js";
import { ensurePrismaClient } from "./setup/prisma-client.js";
import { main, SetupError } from "./setup/shell.js";

await main(async () => {
  const [file, ...args] = process.argv.slice(2);
  if (!file) throw new SetupError("name the file to run: node scripts/run-ts.js FILE [ARGUMENT...]");
  await ensurePrismaClient();
  process.argv = [process.execPath, resolve(file), ...args];
  await importSource(resolve(file));
});
