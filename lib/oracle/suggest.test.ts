import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { checksSchema } from "@/lib/model/settings";
import { holdsOnlyDependencies } from "./changes/dependencies";
import { changesHowChecksRun } from "./changes/protected";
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

const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const members = (...scripts) =>
  Object.fromEntries(
    scripts.map((test, at) => [`packages/p${at}/package.json`, JSON.stringify({ scripts: { test } })]),
  );
const workspace = { ...manifest({ workspaces: ["packages/*"] }), "fixtures/bad/package.json": "{" };
const django = {
  "manage.py": 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")',
  "requirements.txt": "",
};

test.each([
  [
    {
      ...script("pnpm -r test"),
      "pnpm-workspace.yaml": "packages: [packages/*]",
      ...members("vitest", "vitest --run"),
    },
    /^pnpm -r --no-bail --workspace-concurrency=1 run test --reporter=default/,
    { format: "junit", path: "**/loopboard-report.xml" },
  ],
  [
    { ...workspace, "yarn.lock": "", ...members("jest") },
    /^npm test --silent --workspaces --if-present -- --ci/,
    { format: "jest", path: "**/loopboard-report.json" },
  ],
  [
    { ...workspace, "yarn.lock": "", ".yarnrc.yml": "", ...members("node --test") },
    /^NODE_OPTIONS=--test-reporter=tap yarn workspaces foreach/,
    { format: "tap" },
  ],
  [{ ...workspace, ...members("jest", "mocha") }, /--workspaces --if-present$/, undefined],
  [{ ...script("mocha"), "yarn.lock": "", ".yarnrc.yml": "" }, /^yarn run test --reporter tap$/, { format: "tap" }],
  [django, /--ds=shop.settings -o 'python_files=test\*.py/, expect.anything()],
  [
    { ...django, "tox.ini": "[pytest]\nDJANGO_SETTINGS_MODULE=a\npython_files=b" },
    /errors --junitxml/,
    expect.anything(),
  ],
  [{ "pom.xml": "", mvnw: "", ...script("jest") }, /^sh mvnw -B --fail-at-end test$/, expect.anything()],
  [{ "build.gradle.kts": "" }, /^gradle --no-daemon .* test$/, expect.anything()],
])("%j is tested by %s", (files, command, report) => {
  const { checks } = suggestFor(files);
  expect(checks.test).toMatch(command);
  expect(checks.report).toEqual(report);
});

test("Poetry installs into the project's own folder", () => {
  expect(suggestFor({ "pyproject.toml": "[tool.poetry]" }).checks).toMatchObject({
    setup: expect.stringContaining("IN_PROJECT=true poetry install"),
    test: expect.stringMatching(/^\.venv/),
  });
});

const server = (dependencies) => ({
  ...manifest({ scripts: { start: "node server.js" }, dependencies }),
  "server.js": "",
});
const cli = (dependencies, scripts) => ({ ...manifest({ bin: "./cli.js", dependencies, scripts }), "cli.js": "" });

test.each([
  [cli({ commander: "1" }), "node cli.js --help"],
  [cli({ commander: "1" }, { build: "tsc" }), "npm run build && node cli.js --help"],
  [cli({}), undefined],
  [server({ express: "4" }), "PORT=0 node server.js & sleep 3; kill $!"],
  [server({ express: "4", pg: "8" }), undefined],
  [{ ...server({ express: "4" }), ".env.example": "" }, undefined],
  [django, ".venv/bin/python manage.py check"],
  [{ "pyproject.toml": '[project]\ndependencies = ["click>=8"]\nscripts.shop = "a:b"' }, ".venv/bin/shop --help"],
  [{ "pyproject.toml": '[project]\ndependencies = ["clickhouse"]\nscripts.shop = "a:b"' }, undefined],
  [{ "go.mod": "require github.com/spf13/cobra v1.8.0\n", "cmd/a/main.go": "" }, "go run ./cmd/a --help"],
  [{ "go.mod": "require github.com/spf13/cobra v1.8.0 // indirect\n", "main.go": "" }, undefined],
  [{ "Cargo.toml": '[dependencies]\nclap = "4"', "src/main.rs": "" }, "cargo run -q -- --help"],
  [{ "Cargo.toml": "[dependencies]\nclap = { optional = true }", "src/main.rs": "" }, undefined],
])("the entry check of %j is %s", (files, entry) => {
  expect(suggestFor(files).checks.entry).toBe(entry);
});

const pom = (inside) => `<project><version>1</version>${inside}</project>`;

test.each([
  ["pom.xml", pom(""), pom("<dependencies><dependency/></dependencies>").replace("1", "2"), false],
  ["pom.xml", pom(""), pom("<properties><skipTests>true</skipTests></properties>"), true],
  ["build.gradle", "dependencies {\n}", "dependencies {\n  testImplementation 'a:b:1'\n}", false],
  ["build.gradle.kts", "", "tasks.test { enabled = false }", true],
])("%s from %j to %j changes how checks run: %s", (path, before, after, changes) => {
  expect(changesHowChecksRun(path, before, after)).toBe(changes);
});
