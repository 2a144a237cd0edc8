import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { checksSchema } from "@/lib/model/settings";
import { holdsOnlyDependencies } from "./changes/dependencies";
import { suggest } from "./suggest";

const suggestFor = (files) => rendered(suggest({ files: Object.keys(files), texts: new Map(Object.entries(files)) }));
const script = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });

test.each([
  [script("node --test --test-reporter spec test/"), "node:test", "node --test --test-reporter=tap test/"],
  [{ "test/a.js": "" }, "node:test", "node --test --test-reporter=tap"],
  [script("tsc && vitest"), "Vitest", "npm test --silent -- --run"],
  [{ "package.json": '{"devDependencies":{"jest":"29"}}' }, "Jest", "npx --no-install jest --ci --json"],
  [{ "tests/test_a.py": "", "requirements.txt": "", "package.json": "{}" }, "pytest", ".venv/bin/python -m pytest"],
  [{ "go.mod": "" }, "Go", "go test -json"],
  [{ "Cargo.toml": "" }, "Cargo", "cargo test"],
])("%j is a %s project", (files, runner, start) => {
  const suggestion = suggestFor(files);
  expect(suggestion.runner).toBe(runner);
  expect(suggestion.checks.test.slice(0, start.length)).toBe(start);
  expect(checksSchema.parse(suggestion.checks).report).toBeDefined();
});

test("an unknown runner gets no report, and an empty project no command", () => {
  expect(suggestFor(script("./run"))).toMatchObject({
    runner: null,
    checks: { test: "npm test" },
    notes: [expect.stringContaining("TAP")],
  });
  expect(suggestFor({}).checks).toEqual({});
});

test("an installation is shared between trees only if it holds none of their source", () => {
  expect(holdsOnlyDependencies("pip install -e .", [".venv", "a.egg-info"])).toBe(true);
  expect(holdsOnlyDependencies("pip install .", [".venv"])).toBe(false);
  expect(holdsOnlyDependencies("npm ci", ["node_modules", "dist"])).toBe(false);
});

const named = (path, line) =>
  `${path} cannot be parsed at line ${line}. Correct and commit it, or give the commands yourself.`;

test.each([
  ["package.json", '{\n  "scripts": {\n    "test": "jest",\n  }\n}', 4],
  ["package.json", '\uFEFF{\r\n  // Mine\r\n  "scripts": {}\r\n}', 2],
  ["package.json", '{\n<<<<<<< HEAD\n  "name": "a"\n}', 2],
  ["package.json", "", 1],
  ["package.json", "[]", 1],
  ["pyproject.toml", '[project]\r\nname = "a"\r\nversion = \r\n', 3],
  ["Cargo.toml", '[package]\nname = "a\n', 2],
])("a broken %s is named with its line, and nothing is guessed from it: %j", (path, text, line) => {
  expect(suggestFor({ [path]: text })).toMatchObject({ runner: null, notes: [named(path, line)] });
  expect(suggestFor({ [path]: text }).checks).toEqual({});
});

test("a broken manifest leaves another language's commands, and endless nesting is only broken", () => {
  const suggestion = suggestFor({ "package.json": "[".repeat(200_000), "go.mod": "" });
  expect(suggestion).toMatchObject({ runner: "Go", notes: [named("package.json", 1)] });
});

test.each([
  [
    "package.json",
    '{\n"scripts": {"//": ["a note"], "test": "jest"}\n}\n',
    { test: expect.stringContaining("npm test") },
  ],
  [
    "pyproject.toml",
    '[project]\nname = "a"\noptional-dependencies = { "test" = ["pytest"] }\n[tool]\nruff.line-length = 99\n',
    { setup: expect.stringContaining('-e ".[test]" pytest ruff') },
  ],
  [
    "pyproject.toml",
    "[project]\n# [tool.ruff]\n[project.optional-dependencies]\ndocs = []\n[dependency-groups]\ndev = []\n",
    { setup: expect.stringMatching(/-e \. pytest$/) },
  ],
])("%s is read by its structure, with a byte-order mark and CRLF too: %j", (path, text, checks) => {
  const clean = suggestFor({ [path]: text });
  expect(clean.checks).toMatchObject(checks);
  expect(suggestFor({ [path]: `\uFEFF${text.replaceAll("\n", "\r\n")}` })).toEqual(clean);
});

const inPackage = (files) =>
  rendered(suggest({ folder: "packages/cart", files: Object.keys(files), texts: new Map(Object.entries(files)) }));
const npmRoot = (workspaces) => ({
  "../../package.json": JSON.stringify({ workspaces }),
  "../../package-lock.json": "",
});
const alone = "npm install --no-audit --no-fund --no-package-lock";

test.each([
  [npmRoot(["./packages/*/"]), "(cd ../.. && npm ci --no-audit --no-fund)"],
  [{ "../package.json": '{"workspaces":["*"]}' }, `(cd .. && ${alone})`],
  [
    { "../../package.json": '{"workspaces":{"packages":["packages/**"]}}', "../../yarn.lock": "" },
    "(cd ../.. && yarn install --frozen-lockfile)",
  ],
  [
    { "../../pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n", "../../pnpm-lock.yaml": "" },
    "(cd ../.. && pnpm install --frozen-lockfile)",
  ],
  [{ "../../pnpm-workspace.yaml": "packages: [packages/*]" }, "(cd ../.. && pnpm install --no-lockfile)"],
  [npmRoot(undefined), alone],
  [npmRoot(["apps/*"]), alone],
  [npmRoot(["packages/*", "!packages/cart"]), alone],
])("a package below %j is installed by %s", (above, setup) => {
  expect(inPackage({ ...script("jest"), ...above }).checks.setup).toBe(setup);
});

test("the rest of a monorepo suggests nothing, but a broken root is named", () => {
  const rest = {
    "../other/test/a.js": "",
    "../other/test_a.py": "",
    "../../Cargo.toml": "[",
    ...npmRoot(["packages/*"]),
  };
  expect(inPackage(rest)).toEqual(suggestFor({}));
  const { notes } = inPackage({ ...script("jest"), "../../pnpm-workspace.yaml": "packages:\n  - a\n b: [" });
  expect(notes).toEqual([named("../../pnpm-workspace.yaml", 3)]);
});

test("a member of a uv or Cargo workspace uses the root's environment, and runs only its own tests", () => {
  const uv = (table) => ({ "pyproject.toml": "[project]", "../../pyproject.toml": table, "../../uv.lock": "" });
  expect(inPackage(uv('[tool.uv.workspace]\nmembers = ["packages/*"]')).checks).toMatchObject({
    setup: "uv sync --frozen --all-extras --all-packages",
    test: expect.stringMatching(/^\.\.\/\.\.\/\.venv\/bin\/python -m pytest/),
  });
  for (const table of ["[project]", '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/cart"]']) {
    expect(inPackage(uv(table)).checks.setup).toMatch(/^python3 -m venv/);
  }
  const cargo = inPackage({ "Cargo.toml": "[package]", "../../Cargo.toml": "[workspace]" });
  expect(cargo.checks.test).toBe("cargo test --no-fail-fast");
});

test.each([
  ["vitest --run", /^npm test --silent -- --reporter/],
  ["vitest run --reporter=json --outputFile=a.json", /; vitest run --reporter=json --reporter=default .*xml$/],
  ["jest --watchAll --outputFile a.json", /; jest --ci --json --outputFile=loopboard-report.json$/],
  ["pnpm lint && vitest run", /; vitest run --reporter=default/],
])("the script %j gets no flag twice, does not watch, and leaves its linter to the lint check", (test, command) => {
  const { checks } = suggestFor({ "package.json": JSON.stringify({ scripts: { test, lint: "xo" } }) });
  expect(checks.test).toMatch(command);
});

test("Cargo's lint leaves out benches, which may need a nightly compiler", () => {
  const { lint } = suggestFor({ "Cargo.toml": "[package]", "benches/a.rs": "" }).checks;
  expect(lint).toBe("cargo check --workspace --bins --tests --examples --message-format=short");
});
