import { expect, test } from "vitest";
import { matcher } from "@/lib/core/paths";
import { changesHowChecksRun, filesNamedBy, readManifest } from "./protected";

test.each([
  ["vitest.config.ts", "a", "b", true],
  [".github/workflows/ci.yml", "a", undefined, true],
  ["pytest.py", undefined, "", true],
  ["test/fixtures/tsconfig.json", undefined, "{}", false],
  ["package.json", '{"scripts":{"test":"a"}}', '{"scripts":{"test":"a","pretest":"b"}}', true],
  [
    "package.json",
    '{"scripts":{"test":"a"}}',
    '\uFEFF{"version":"2","scripts":{"test":"a"},"dependencies":{"b":"1"}}',
    false,
  ],
  ["vendor/dep/package.json", undefined, '{"scripts":{"test":"a"}}', false],
  ["pyproject.toml", "[project]\n", '[project]\ndependencies = ["a"]\n', false],
  ["pyproject.toml", "[project]\n", '[project]\n[tool.pytest.ini_options]\naddopts = "-k a"\n', true],
  ["pyproject.toml", "", '[tool]\npytest.ini_options.addopts = "-k a"\n', true],
  ["pyproject.toml", "[tool.ruff]\n", "[tool.ruff]\n[broken", true],
  ["setup.cfg", "[metadata]\n", "[metadata]\n[tool:pytest]\naddopts = -k a\n", true],
  [
    "Cargo.toml",
    '[package]\nname = "a"\n',
    '[package]\nname = "b"\n[[bin]]\nname = "c"\n[dependencies]\nd = "1"\n',
    false,
  ],
  ["Cargo.toml", '[lib]\nname = "a"\n', '[lib]\nname = "a"\ndoctest = false\n', true],
  ["Cargo.toml", "", '[[test]]\nname = "a"\n', true],
  ["Cargo.toml", "", '[workspace.lints.rust]\nunused = "allow"\n', true],
])("%s from %j to %j changes how checks run: %s", (path, before, after, expected) => {
  expect(changesHowChecksRun(path, before, after)).toBe(expected);
});

const manifest = readManifest('{"bin":"./tool.js","scripts":{"test":"npm run inner","inner":"sh scripts/run.sh"}}');

test.each([
  ["npm test", "scripts/run.sh", true],
  ['node "my checks/a.js"', "my checks/a.js", true],
  ["cd web && CI=1 ./ci.sh", "web/ci.sh", true],
  ["eslint --config=rules.js src", "rules.js", true],
  ["make check", "Makefile", true],
  ["node run.js | diff - out.txt", "out.txt", true],
  ["node bin/smoke.js | grep ok", "bin/smoke.js", true],
  ["node run.js | grep 3", "run.js", false],
  ['test "$(python3 calc.py 1 2)" = 3', "calc.py", false],
  ["node tool.js --help", "tool.js", false],
  ["node --check sum.js", "sum.js", false],
  ["grep -q word README.md", "README.md", false],
])("%s protects %s: %s", (command, path, expected) => {
  expect(filesNamedBy(command, manifest, true).includes(path)).toBe(expected);
});

test("a glob covers a folder of that name, and ! takes paths out", () => {
  const paths = ["src/.a", "src/gen/b", "srcs/c", "app/[id]/d", "文 档/e.md"];
  expect(paths.filter(matcher(["./src/", "!src/gen", "app/[id]", "**/*.md"]))).toEqual([
    "src/.a",
    "app/[id]/d",
    "文 档/e.md",
  ]);
  expect(paths.filter(matcher([]))).toEqual([]);
});
