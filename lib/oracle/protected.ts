import { z } from "zod";
import { baseName, matcher } from "@/lib/core/paths";
import { parseJson } from "./reports/json-lines";

const isConfiguration = matcher([
  "{.github/workflows,.github/actions,.circleci,.ci,.buildkite,.cargo}/**",
  "{.gitlab-ci.yml,.travis.yml,azure-pipelines.yml,Jenkinsfile,.pre-commit-config.yaml}",
  "**/{jest,vitest,vite,playwright,cypress,karma,ava,babel,eslint,prettier}.{config,conf,workspace,setup}.*",
  "**/.{mocharc,taprc,nycrc,c8rc,babelrc,swcrc,eslintrc,eslintignore,prettierrc,prettierignore,oxlintrc}*",
  "**/{tsconfig*.json,biome.json,biome.jsonc,node.config.json,mocha.opts,.npmrc,.yarnrc,.yarnrc.yml}",
  "**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py,.flake8,ruff.toml,.ruff.toml,mypy.ini,.pylintrc,.coveragerc}",
  "**/{.golangci.*,clippy.toml,.clippy.toml,rustfmt.toml,.rustfmt.toml,rust-toolchain,rust-toolchain.toml}",
  // These are loaded in place of the runner, or before it.
  "{pytest,_pytest,unittest}{,.py}",
  "**/{sitecustomize,usercustomize}.py",
  "{node_modules,.venv}/**",
]);

const isFixture = matcher(["**/{fixtures,__fixtures__,testdata}/**"]);

const checkKeys = "scripts jest mocha ava tap c8 nyc babel eslintConfig eslintIgnore prettier xo standard".split(" ");

function packageSettings(text: string): string {
  const manifest = parseJson(text.replace(/^\uFEFF/, ""), z.record(z.string(), z.unknown())) ?? {};
  return JSON.stringify(checkKeys.map((key) => manifest[key]));
}

const sections =
  (heading: RegExp) =>
  (text: string): string =>
    text
      .split(/^(?=\s*\[)/m)
      .filter((section) => heading.test(section.trim()))
      .join("")
      .replace(/\s+/g, "");

const pythonTools = sections(/^\[(tool[.:])?(pytest|ruff|mypy|flake8|pylint|pyright|coverage|black|tox)/);
const cargoTools = sections(/^\[+((workspace\.)?lints|test\]|profile\.test)/);

const declaration =
  /^($|[\s#@)\]}"']|(async def|def|class|import|from) |sys\.path\.|(?!collect_ignore|pytest_)\w+(: .*)? = )/;
const automatic = /autouse\s*=\s*True|\bpytest_(runtest|collect|ignore|pyfunc|session|report|configure|unconfigure)/;

/** Pytest loads conftest.py unasked. Fixtures that a test has to ask for are free to change; the rest is not. */
function actsOnEveryTest(text: string): string {
  const lines = text.replace(/^\uFEFF|"""[\s\S]*?"""/g, "").split(/\r?\n/);
  return lines.filter((line) => automatic.test(line) || !declaration.test(line)).join("\n");
}

/** For files that mix other things with how checks run: the part that is protected. */
const protectedParts: Record<string, (text: string) => string> = {
  "package.json": packageSettings,
  "pyproject.toml": pythonTools,
  "setup.cfg": pythonTools,
  "Cargo.toml": (text) => cargoTools(text) + (text.match(/^(test|doctest|harness|autotests)\s*=.*$/gm) ?? []).join(),
  "conftest.py": actsOnEveryTest,
};

export const isPartlyProtected = (path: string): boolean => Object.hasOwn(protectedParts, baseName(path));

/** Whether a change alters how checks run. A text is undefined where the file does not exist. */
export function changesHowChecksRun(path: string, before: string | undefined, after: string | undefined): boolean {
  if (isFixture(path)) return false;
  if (isConfiguration(path)) return true;
  const partOf = isPartlyProtected(path) && protectedParts[baseName(path)];
  const isNewPackage = before === undefined && path.endsWith("/package.json");
  return !!partOf && !isNewPackage && partOf(before ?? "") !== partOf(after ?? "");
}
