#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const bundle = new URL("../dist/main.js", import.meta.url);
if (!existsSync(bundle)) {
  console.error(`Loopboard is not built yet. Run "npm run build" in ${fileURLToPath(new URL("..", import.meta.url))}`);
  process.exit(1);
}

await import(bundle.href);
