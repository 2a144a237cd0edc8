import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundleServer } from "../../scripts/setup/server.js";
import { projectRoot } from "../support/server";

/** Next's peers. What only the pages import is inside their build, so an install does without it. */
const forNext = ["react", "react-dom"];
/** Loaded with `require` on first use, which the bundler does not see. */
const lazy = ["@vscode/tree-sitter-wasm"];
/** Packages in the bundle try these, and do without them. */
const optional = ["bufferutil", "utf-8-validate", "supports-color", "node:sqlite"];

test("an install gets exactly the packages that the server imports", async () => {
  const { metafile } = await bundleServer();
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path, external }) => external && !isBuiltin(path) && !optional.includes(path))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  const { dependencies } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));
  expect(Object.keys(dependencies).sort()).toEqual([...new Set([...imported, ...lazy, ...forNext])].sort());
});
