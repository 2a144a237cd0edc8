import { expect, test } from "vitest";
import { lintRow } from "./lint";

async function lint(base, candidate, changed = "README.md", renames = []) {
  const run = async (tree) => ({ ok: false, output: { base, candidate }[tree], run: { exitCode: 1 } });
  const diff = { changes: [{ path: changed }], renames };
  return (await lintRow.judge({ checks: { lint: "lint" }, diff, run })).status;
}

const cargo = `    Checking d v0.1.0
src/lib.rs:19:25: warning: unused variable: \`x\`
warning: \`d\` (lib) generated 1 warning (run \`cargo fix --lib -p d\` to apply 1 suggestion)
benches/b.rs:1:1: error[E0554]: \`#![feature]\` may not be used on the stable release channel
error: could not compile \`d\` (bench "b") due to 1 previous error
`;
const stylish = (...files) =>
  files.map(([file, line]) => `${file}\n  ${line}:7  error  'x' is unused  no-unused-vars\n`).join("\n");
const long = (file, line) =>
  `warning: unused variable: \`x\`\n  --> ${file}:${line}:9\n   |\n${line} |  let x = a[1:2];\n`;

test.each([
  ["Cargo waits for other jobs", cargo, `${cargo}warning: build failed, waiting for other jobs to finish...`],
  ["Cargo sums up in other words", cargo, cargo.replace(/\(lib\) .*/, "(lib test) generated 1 warning (1 duplicate)")],
  ["a warning is reworded", cargo, cargo.replace("unused variable: `x`", "`x` is never read")],
  ["two targets repeat a warning", cargo, cargo + cargo],
  ["only the time differs", "a.ts(1,2): error TS1: no", "[12:30:45 PM] Done\na.ts(1,2): error TS1: no"],
  ["a finding moves", long("a.rs", 3), long("a.rs", 30), "a.rs"],
  ["its file is renamed", stylish(["a.js", 1]), stylish(["b.js", 2]), "b.js", [{ from: "a.js", to: "b.js" }]],
])("lint is no worse when %s", async (_, ...sides) => {
  expect(await lint(...sides)).toBe("passed");
});

test.each([
  ["a finding is new", cargo, `${cargo}src/lib.rs:20:1: warning: unused variable: \`y\``],
  ["a warning becomes an error", cargo, cargo.replace("warning: unused variable: `x`", "error: no such name")],
  ["another file has the same finding", stylish(["a.js", 1]), stylish(["b.js", 1]), "b.js"],
  ["another file has it, in the long form", long("a.rs", 3), long("b.rs", 3), "b.rs"],
  ["a changed line has another finding", "a.py:1:1: F401 unused", "a.py:1:1: F821 undefined", "a.py"],
  ["a file with a number in its name is new", "[warn] a1.js", "[warn] a2.js", "a2.js"],
  ["an error has no place", cargo, `${cargo}error: failed to parse manifest`],
  ["the linter itself breaks", stylish(["a.js", 1]), "Oops! Something went wrong"],
  ["nothing is left but Cargo's last word", cargo, "error: could not compile `d` (lib)\nCaused by: signal 11"],
])("lint is worse when %s", async (_, ...sides) => {
  expect(await lint(...sides)).toBe("failed");
});
