import { bundle } from "./bundle.js";
import { ensurePrismaClient } from "./prisma-client.js";
import { attemptTool, root, SetupError, say } from "./shell.js";
import { makeWhenStale } from "./stale.js";

const settings = ["next.config.js", "postcss.config.js", "tsconfig.json", "package-lock.json", "scripts/setup/web.js"];

/** Builds the pages into .next/ when their source changed. */
export async function ensureWeb() {
  await ensurePrismaClient();
  await makeWhenStale({
    folder: root,
    inputs: ["app", "components", "lib", "locales", "public", ...(await bridgeFiles()), ...settings],
    product: ".next/BUILD_ID",
    make: build,
  });
}

/**
 * The pages reach the server only through its bridge, so a change to the rest of it needs no new build.
 * @returns {Promise<string[]>}
 */
async function bridgeFiles() {
  const { metafile } = await bundle({ entryPoints: ["./server/bridge"] });
  return Object.keys(metafile.inputs);
}

async function build() {
  say("building the pages (about a minute)");
  // Webpack, because a packed Turbopack build loses its links to external packages.
  const built = await attemptTool("next/dist/bin/next", ["build", "--webpack"], {
    stdio: ["ignore", "ignore", "inherit"],
    env: { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
  });
  if (!built) throw new SetupError("Next could not build the pages. Fix what it reports above.");
}
