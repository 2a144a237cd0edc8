import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder with Loopboard's package.json. This file and every bundle of it lie exactly one folder below. */
export const packageRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));

export const pagesAreBuilt = (): boolean => existsSync(join(packageRoot, ".next", "BUILD_ID"));
