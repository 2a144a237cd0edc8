import { z } from "zod";
import { tryJson, withoutByteOrderMark } from "@/lib/core/json";
import { say } from "@/lib/messages/message";
import type { Checks } from "@/lib/model/settings";
import { endOfCall } from "./call";
import { commands, type Ecosystem, type Package, type Recipe, stringsIn, valueAt, workspaceRoot } from "./ecosystem";
import { nodeTestRunner, runners } from "./node-runners";

const tests = [
  "**/{test,tests,spec,__tests__,__snapshots__,__mocks__,__fixtures__}/**",
  "**/*.{test,spec}.*",
  "**/{test,test-*,*-test,*_test}.{js,cjs,mjs,ts}",
];

const installers = {
  "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
  "yarn.lock": "yarn install --frozen-lockfile",
  "package-lock.json": "npm ci --no-audit --no-fund",
  "npm-shrinkwrap.json": "npm ci --no-audit --no-fund",
};

type TestRecipe = Pick<Recipe, "runner"> & Pick<Checks, "test" | "report">;

/** Runs a script's text with no package manager, where that text has to be changed. */
function directly(script: string, root: string | null): string {
  const hoisted = root ? `$PWD/${root}/node_modules/.bin:` : "";
  return /^node [^&;|]*$/.test(script) ? script : `export PATH="$PWD/node_modules/.bin:${hoisted}$PATH"; ${script}`;
}

/** Node ignores a reporter flag that comes after a path, so the flag goes into the script's own text. */
function nodeTest(script: string, root: string | null): TestRecipe {
  const bare = script.replace(/ --test-reporter(-destination)?[= ]\S+/g, "");
  const test = directly(bare.replace(/ --test(?= |$)/g, " --test --test-reporter=tap"), root);
  return { runner: "node:test", test, report: { format: "tap" } };
}

/** Flags that never end, or that a runner refuses beside the report's. */
const CLASHING = / --(outputFile(\.junit)?[= ]\S+|watch(All)?(=true)?)(?= |$)/g;
/** The lint check runs these. Where one fails already, it would keep every test from running. */
const LINT_STEP = /^(npm run|pnpm( run)?|yarn( run)?) (lint|typecheck|type-check) && /;

function testRecipe({ files, manifests }: Package, whole: string | undefined, root: string | null): TestRecipe {
  const script = whole?.replace(LINT_STEP, "").replace(LINT_STEP, "");
  if (script && / --test( |$)/.test(script)) return nodeTest(script, root);
  // npm adds arguments at the end of a script, so they reach only its last command.
  const last = script?.split(/&&|;/).at(-1) ?? "";
  const scripted = last.includes("|") ? undefined : runners.find((one) => endOfCall(last.split(/\s+/), one));
  const uses = (program: string): boolean =>
    [["devDependencies"], ["dependencies"], []].some(
      (keys) => valueAt(manifests.get("package.json"), ...keys, program) !== undefined,
    );
  const runner = scripted ?? runners.find(({ program, flags }) => flags("") && uses(program));
  if (runner) {
    const flags = runner.flags(scripted ? last : "");
    const text = script?.slice(0, -last.length) + last.replace(CLASHING, "");
    const byScript = text === whole ? `npm test --silent${flags && " --"}` : directly(text, root);
    const start = scripted ? byScript : `npx --no-install ${runner.program}`;
    return { runner: runner.name, test: `${start} ${flags}`.trim(), report: runner.report };
  }
  if (script) return { runner: null, test: "npm test" };
  return files.some((path) => /(^|\/)test\/.*\.[cm]?js$|[.\-_]test\.[cm]?js$/.test(path))
    ? nodeTest("node --test", root)
    : { runner: null };
}

function membersIn({ manifests }: Package, root: string): string[] {
  const listed = valueAt(manifests.get(`${root}/package.json`), "workspaces");
  const ofPnpm = valueAt(manifests.get(`${root}/pnpm-workspace.yaml`), "packages");
  return stringsIn(ofPnpm ?? valueAt(listed, "packages") ?? listed);
}

/** Even with no dependency today, a card may add the first. A workspace is installed whole, for its root's tools. */
function installer({ files, outside }: Package, root: string | null): string {
  const has = (file: string): boolean => (root ? outside.has(`${root}/${file}`) : files.includes(file));
  const unlocked = has("pnpm-workspace.yaml")
    ? "pnpm install --no-lockfile"
    : "npm install --no-audit --no-fund --no-package-lock";
  const command = Object.entries(installers).find(([file]) => has(file))?.[1] ?? unlocked;
  return root ? `(cd ${root} && ${command})` : command;
}

function suggest(project: Package): Recipe | null {
  const manifest = project.manifests.get("package.json");
  const { scripts } = manifestOf(manifest);
  const root = manifest ? workspaceRoot(project, (above) => membersIn(project, above)) : null;
  const script = scripts.test?.includes("no test specified") ? undefined : scripts.test;
  const { runner, ...test } = testRecipe(project, script, root);
  if (!manifest && !runner) return null;

  const setup = manifest !== undefined && installer(project, root);
  const pretest = runner && !/^np[mx] /.test(test.test ?? "") && scripts.pretest ? "npm run --silent pretest && " : "";
  const lint = ["build", "lint", "typecheck", "type-check"]
    .filter((name) => scripts[name])
    .map((name) => `npm run ${name}`);
  return {
    runner,
    checks: { ...commands({ setup, lint: lint.join(" && ") }), ...test, ...(pretest && { test: pretest + test.test }) },
    tests,
    notes: scripts.build ? [say("setup.buildFirst")] : [],
  };
}

const manifestSchema = z.object({
  // People keep notes among their scripts, as lists under "//".
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  main: z.string().catch(""),
  bin: z.union([z.string().transform((only) => ({ only })), z.record(z.string(), z.string())]).catch({}),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function manifestOf(parsed: unknown): Manifest {
  return manifestSchema.safeParse(parsed).data ?? { scripts: {}, main: "", bin: {} };
}

const checkKeys = "scripts jest mocha ava tap c8 nyc babel eslintConfig eslintIgnore prettier xo standard".split(" ");

function packageSettings(text: string): string {
  const manifest = tryJson(withoutByteOrderMark(text));
  return JSON.stringify(checkKeys.map((key) => valueAt(manifest, key)));
}

const successfulExit = /\b(process\.(?:_?exit|reallyExit)\()\s*0?\s*(?=\))|\b(process\.exitCode\s*=\s*)0\b/g;

export const node: Ecosystem = {
  manifests: ["package.json", "pnpm-workspace.yaml"],
  suggest,
  narrowers: [nodeTestRunner, ...runners],
  lockFile: /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb)$/,
  dependencyFolder: /^(node_modules|bower_components|\.pnpm-store)$/,
  cache: /^\.(eslintcache|next|nuxt|nyc_output|parcel-cache|svelte-kit|turbo|vite|yarn)$|\.tsbuildinfo$/,
  installInput: /(^|\/)(package\.json|pnpm-workspace\.yaml|\.(npm|yarn|nvm)rc[^/]*)$|\.(tgz|prisma)$/,
  installed: /(^|\/)(node_modules|\.pnp\.[^/]*)$|^\.(husky|yarn)(\/|$)/,
  module: /\.[cm]?[jt]sx?$/,
  opensTest: /^(test|it)\(.*\{$/,
  opensTable: /^\w+\.each\(\[/,
  focuses: /\b(test|it|describe|suite)\.only\b|^(fit|fdescribe)\(|\bonly:\s*true/,
  skips: /\b(test|it|describe|suite|t|this)\.(skip|todo)\b|^x(it|describe)\(|\b(skip|todo):\s*true/,
  offMark:
    /(?<=^(test|it|describe|suite))\.(skip|todo|fails|failing|only)\b|^x(?=(it|test|describe)\()|,\{(skip|todo):(true|"[^"]*")\}/,
  steersTests:
    /^(\(?(assert|expect|chai)\b[^=]*?\.\w+|(globalThis|global)\.(assert|expect|test|it|describe))\s*=[^=]|\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*)\b/,
  loadError: /Cannot find (module|package)|does not provide an export|SyntaxError|error TS\d+/,
  chatter: /^(npm |> \S+@|yarn run |error Command failed|info Visit )|ELIFECYCLE|Code style issues/,
  busyPort: /EADDRINUSE|Port \d+ is already in use/,
  missingProgram: /^npm (error|ERR!) (Missing script|npx canceled|could not determine executable)/,
  configuration: [
    "**/{jest,vitest,vite,playwright,cypress,karma,ava,babel,eslint,prettier}.{config,conf,workspace,setup}.*",
    "**/.{mocharc,taprc,nycrc,c8rc,babelrc,swcrc,eslintrc,eslintignore,prettierrc,prettierignore,oxlintrc}*",
    "**/{tsconfig*.json,biome.json,biome.jsonc,node.config.json,mocha.opts,.npmrc,.yarnrc,.yarnrc.yml}",
    "node_modules/**",
  ],
  protectedParts: { "package.json": packageSettings },
  tests: ["**/{__tests__,__snapshots__,__mocks__,__fixtures__}/**", "**/{test,test-*}.{js,cjs,mjs,ts}"],
  asides: [
    /^[ \t]*import\s[\w\s{},*$]*?from\s*["'].*?["'];?/gm,
    /^[ \t]*((const|let|var)\s+(\{[^}]*\}|[\w$]+)\s*=\s*)?(require|await import)\(["'][^"']*["']\)(\.\w+)*[;,]?/gm,
    // A count of assertions has to grow when one is added.
    /^[ \t]*(\w+\.plan|expect\.assertions)\(\d+\);?/gm,
  ],
  exits: {
    file: /\.[cm]?[jt]sx?$/,
    failingInstead: (line) => line.replace(successfulExit, "$1$297"),
    exitingAtOnce: (text) => text.replace(/^\uFEFF?(#!.*\n)?/, "$1process.exit(0);\n"),
  },
};
