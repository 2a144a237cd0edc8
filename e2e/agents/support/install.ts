import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import lockfile from "proper-lockfile";

const pinned = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.3",
  opencode: "opencode-ai@1.19.5",
  gemini: "@google/gemini-cli@0.72.0",
} as const;
export type ClientName = keyof typeof pinned;

const cache = join(import.meta.dirname, "../../../.cache/clients");

/** Fills a folder of the cache once, however many tests ask for it at a time, and returns it. */
export async function installOnce(name: string, install: (dir: string) => Promise<unknown>): Promise<string> {
  const dir = join(cache, name);
  const complete = join(dir, "complete");
  await mkdir(dir, { recursive: true });
  const release = await lockfile.lock(dir, { stale: 60_000, retries: { retries: 600, factor: 1, minTimeout: 500 } });
  try {
    if (!existsSync(complete)) {
      await install(dir);
      await writeFile(complete, "");
    }
  } finally {
    await release();
  }
  return dir;
}

/** Installs the pinned public package once, and returns the full path of its program. */
export async function installClient(name: ClientName): Promise<string> {
  const folder = await installOnce(pinned[name].replace(/^@/, "").replace("/", "-"), (dir) => {
    // Two of the packages move their native program into place in an install script.
    const flags = ["--prefix", dir, "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts=false"];
    return execa("npm", ["install", ...flags, pinned[name]], { cwd: dir });
  });
  return join(folder, "node_modules/.bin", name);
}
