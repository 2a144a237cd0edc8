import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const above = dirname(dirname(fileURLToPath(import.meta.url)));

/** The folder with Loopboard's package.json. A bundle of this file lies one folder below it, and its source two. */
export const packageRoot: string = existsSync(join(above, "package.json")) ? above : dirname(above);

export const pagesAreBuilt = (): boolean => existsSync(join(packageRoot, ".next", "BUILD_ID"));

export const version: string = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
