import { readFileSync } from "node:fs";
import { join } from "node:path";
import { glob } from "tinyglobby";
import which from "which";
import { packageRoot } from "@/server/base/package";
import { readSettings } from "@/server/base/settings";
import { fromHome, xdgHome } from "@/server/execution/files";

const onPath = [
  ...["chromium-headless-shell", "chrome-headless-shell", "google-chrome-stable", "google-chrome", "chromium"],
  ...["chromium-browser", "microsoft-edge"],
];
const onMac = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const downloaded = [
  "chromium_headless_shell-*/*/{chrome-headless-shell,headless_shell}",
  "chromium-*/chrome-linux*/chrome",
];

/** The user's own folder of Playwright's. Checks can write to the one that the sandbox gives them. */
function downloadsFolder(): string {
  const caches = process.platform === "darwin" ? fromHome("~/Library/Caches") : xdgHome("CACHE");
  return process.env.PLAYWRIGHT_BROWSERS_PATH || join(caches, "ms-playwright");
}

/** The Chromiums on this machine, in the order to try them. Not all start in a sandbox: a snap does not. */
export async function findBrowsers(): Promise<string[]> {
  const chosen = readSettings().LOOPBOARD_BROWSER;
  const names = chosen
    ? [chosen]
    : [
        ...(await glob(downloaded, { cwd: downloadsFolder(), absolute: true })).sort().reverse(),
        ...onPath,
        ...onMac.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
      ];
  return names.flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
}

export function commandToInstallBrowser(): string {
  const { dependencies } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const version = dependencies["playwright-core"].replace(/^\D/, "");
  return `npx playwright-core@${version} install --with-deps --only-shell chromium`;
}
