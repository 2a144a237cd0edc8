import { shellWord } from "@/lib/core/shell";
import { say } from "@/lib/messages/message";
import type { Checks } from "@/lib/model/settings";
import { endOfCall } from "./call";
import { commands, isMember, type Package, type Recipe, stringsIn, valueAt, workspaceRoot } from "./ecosystem";
import { manifestOf } from "./node-manifest";
import { runners, type TestRunner } from "./node-runners";

const tests = [
  "**/{test,tests,spec,__tests__,__snapshots__,__mocks__,__fixtures__}/**",
  "**/*.{test,spec}.*",
  "**/{test,test-*,*-test,*_test}.{js,cjs,mjs,ts}",
];

/** How a package manager does each thing. */
interface Manager {
  install: string;
  run: string;
  /** Runs the test script, or each member's, with these flags. */
  test(flags: string): string;
  testMembers(flags: string): string;
  /** Runs a line with the project's programs on its PATH. */
  shell(line: string): string;
  program(name: string): string;
}

/** npm can run the scripts of whatever installs a node_modules. */
function managerOf({ files, outside, manifests }: Package, root: string | null): Manager {
  const has = (file: string): boolean => (root ? outside.has(`${root}/${file}`) : files.includes(file));
  const hoisted = root ? `$PWD/${root}/node_modules/.bin:` : "";
  const npm: Manager = {
    // Even with no dependency today, a card may add the first.
    install:
      has("package-lock.json") || has("npm-shrinkwrap.json")
        ? "npm ci --no-audit --no-fund"
        : "npm install --no-audit --no-fund --no-package-lock",
    run: "npm run",
    test: (flags) => `npm test --silent${flags && ` -- ${flags}`}`,
    testMembers: (flags) => `npm test --silent --workspaces --if-present${flags && ` -- ${flags}`}`,
    shell: (line) =>
      /^node [^&;|]*$/.test(line) ? line : `export PATH="$PWD/node_modules/.bin:${hoisted}$PATH"; ${line}`,
    program: (name) => `npx --no-install ${name}`,
  };
  if (has("pnpm-lock.yaml") || (has("pnpm-workspace.yaml") && !has("yarn.lock"))) {
    return {
      ...npm,
      install: `pnpm install ${has("pnpm-lock.yaml") ? "--frozen-lockfile" : "--no-lockfile"}`,
      // One at a time, it leaves their output as it is.
      testMembers: (flags) => `pnpm -r --no-bail --workspace-concurrency=1 run test ${flags}`.trim(),
    };
  }
  if (!has("yarn.lock")) return npm;
  const declared = valueAt(manifests.get(root ? `${root}/package.json` : "package.json"), "packageManager");
  if (!has(".yarnrc.yml") && !/^yarn@(?!1\.)/.test(String(declared)))
    return { ...npm, install: "yarn install --frozen-lockfile" };
  // From version 2 on there may be no node_modules, and only Yarn can find a package.
  return {
    install: "yarn install --immutable",
    run: "yarn run",
    test: (flags) => `yarn run test ${flags}`.trim(),
    // One at a time, it would stop at the first member that fails.
    testMembers: (flags) => `yarn workspaces foreach --all --parallel --jobs 2 --exclude . run test ${flags}`.trim(),
    shell: (line) => `yarn exec ${shellWord(line)}`,
    program: (name) => `yarn run ${name}`,
  };
}

type TestRecipe = Pick<Recipe, "runner"> & Pick<Checks, "test" | "report">;

/** Flags that never end, or that a runner refuses beside the report's. */
const CLASHING = / --(outputFile(\.junit)?[= ]\S+|watch(All)?(=true)?)(?= |$)/g;
/** The lint check runs these. Where one fails already, it would keep every test from running. */
const LINT_STEPS = /^((npm run|pnpm( run)?|yarn( run)?) (lint|typecheck|type-check) && )+/;

function testScript(manifest: unknown): string | undefined {
  const { test } = manifestOf(manifest).scripts;
  return test?.includes("no test specified") ? undefined : test;
}

const usesNodeTest = (script: string): boolean => / --test( |$)/.test(script);

/** Arguments are added at the end of a script, so they reach only its last command. */
const lastStep = (script: string): string => script.split(/&&|;/).at(-1) ?? "";
const runnerOf = (script: string): TestRunner | undefined =>
  lastStep(script).includes("|") ? undefined : runners.find((one) => endOfCall(lastStep(script).split(/\s+/), one));

/** Node ignores a reporter flag that comes after a path, so the flag goes into the script's own text. */
function nodeTest(script: string, run: Manager["shell"]): TestRecipe {
  const bare = script.replace(/ --test-reporter(-destination)?[= ]\S+/g, "");
  const test = run(bare.replace(/ --test(?= |$)/g, " --test --test-reporter=tap"));
  return { runner: "node:test", test, report: { format: "tap" } };
}

function byScript(manifest: unknown, manager: Manager): TestRecipe | null {
  const whole = testScript(manifest) ?? "";
  const script = whole.replace(LINT_STEPS, "");
  const pretest = manifestOf(manifest).scripts.pretest ? `${manager.run} --silent pretest && ` : "";
  const directly = (line: string): string => pretest + manager.shell(line);
  if (usesNodeTest(script)) return nodeTest(script, directly);
  const runner = runnerOf(script);
  if (!runner) return null;
  const last = lastStep(script);
  const [text, flags] = [script.slice(0, -last.length) + last.replace(CLASHING, ""), runner.flags(last)];
  const test = text === whole ? manager.test(flags) : directly(`${text} ${flags}`.trim());
  return { runner: runner.name, test, report: runner.report };
}

function membersIn({ manifests }: Package, root: string): string[] {
  const listed = valueAt(manifests.get(`${root}package.json`), "workspaces");
  const ofPnpm = valueAt(manifests.get(`${root}pnpm-workspace.yaml`), "packages");
  return stringsIn(ofPnpm ?? valueAt(listed, "packages") ?? listed);
}

/** For a workspace's root. Its members get the same flags, so they have a report only if they share a runner. */
function byMembers(project: Package, manager: Manager): TestRecipe | null {
  const globs = membersIn(project, "");
  const scripts = [...project.manifests].flatMap(([path, manifest]) => {
    const folder = /^(?!\.\.\/)(.+)\/package\.json$/.exec(path)?.[1];
    return (folder && isMember(folder, globs) && manifestOf(manifest).scripts.test) || [];
  });
  // npm's placeholder fails, and nothing can leave it out.
  const real = scripts.filter((script) => !script.includes("no test specified"));
  if (real.length === 0) return null;
  if (real.every((script) => usesNodeTest(script) && !script.includes("--test-reporter"))) {
    const test = `NODE_OPTIONS=--test-reporter=tap ${manager.testMembers("")}`;
    return { runner: "node:test", test, report: { format: "tap" } };
  }
  const [runner, ...others] = new Set(real.map((script) => (script.match(CLASHING) ? undefined : runnerOf(script))));
  if (!runner?.report || others.length > 0) return { runner: null, test: manager.testMembers("") };
  const { format, path } = runner.report;
  const test = manager.testMembers(runner.flags(real.map(lastStep).join(" ")));
  return { runner: runner.name, test, report: { format, ...(path && { path: `**/${path}` }) } };
}

function testRecipe(project: Package, manager: Manager): TestRecipe {
  const manifest = project.manifests.get("package.json");
  const scripted = byScript(manifest, manager);
  const ofMembers = scripted ? null : byMembers(project, manager);
  if (ofMembers?.runner) return ofMembers;
  if (scripted) return scripted;
  const uses = (program: string): boolean =>
    [["devDependencies"], ["dependencies"], []].some((keys) => valueAt(manifest, ...keys, program) !== undefined);
  const runner = ofMembers ? undefined : runners.find(({ program, flags }) => flags("") && uses(program));
  if (runner) {
    const test = `${manager.program(runner.program)} ${runner.flags("")}`;
    return { runner: runner.name, test, report: runner.report };
  }
  if (testScript(manifest)) return { runner: null, test: manager.run === "npm run" ? "npm test" : manager.test("") };
  if (ofMembers) return ofMembers;
  return project.files.some((path) => /(^|\/)test\/.*\.[cm]?js$|[.\-_]test\.[cm]?js$/.test(path))
    ? nodeTest("node --test", manager.shell)
    : { runner: null };
}

const ANSWERS_HELP = /^(commander|yargs|cac|meow|sade|citty|clipanion|@oclif\/core)$/;
const SERVES = /^(express|fastify|koa|@hapi\/hapi|@hono\/node-server|polka|restify)$/;
/** What a server may depend on and still be sure to start with no database, service or secret. */
const NEEDS_NOTHING =
  /^(@fastify\/(cors|static|formbody)|@koa\/.*|koa-(router|static|bodyparser)|hono|body-parser|compression|cookie-parser|cors|debug|ejs|helmet|http-errors|jade|lodash|morgan|nanoid|pino|pug|uuid|ws|zod)$/;

/** An entry check holds back every card while it fails, so one is suggested only where it is known to work. */
function entryOf({ files, manifests }: Package, manager: Manager): string | undefined {
  const manifest = manifests.get("package.json");
  const { scripts, bin } = manifestOf(manifest);
  const needs = Object.keys(Object(valueAt(manifest, "dependencies")));
  const [program, another] = new Set(Object.values(bin).map((path) => path.replace(/^\.\//, "")));
  if (program && !another && !/\.(sh|[cm]?ts)$/.test(program) && needs.some((name) => ANSWERS_HELP.test(name))) {
    const help = manager.shell(`node ${shellWord(program)} --help`);
    // Even a committed program often only loads what the build makes.
    if (scripts.build) return `${manager.run} build && ${help}`;
    if (files.includes(program)) return help;
  }
  // Any other file that a check runs would be protected, as a script of that check.
  const server = /^node (?:\.\/)?((?:src|lib|bin|app)\/[\w./-]+|(?:index|app|server|main)\.[cm]?js)$/.exec(
    scripts.start ?? "",
  )?.[1];
  const standsAlone = needs.every((name) => SERVES.test(name) || NEEDS_NOTHING.test(name));
  const needsMore = scripts.build || scripts.prestart || files.some((path) => /^\.env|^(docker-)?compose\./.test(path));
  if (!server || !files.includes(server) || !needs.some((name) => SERVES.test(name)) || !standsAlone || needsMore)
    return;
  // The kill fails if it has ended by then.
  return `PORT=0 ${manager.shell(`node ${server}`)} & sleep 3; kill $!`;
}

export function suggestNode(project: Package): Recipe | null {
  const manifest = project.manifests.get("package.json");
  const { scripts } = manifestOf(manifest);
  const root = manifest ? workspaceRoot(project, (above) => membersIn(project, `${above}/`)) : null;
  const manager = managerOf(project, root);
  const { runner, ...test } = testRecipe(project, manager);
  if (!manifest && !runner) return null;

  // A workspace is installed whole, for its root's tools.
  const setup = manifest !== undefined && (root ? `(cd ${root} && ${manager.install})` : manager.install);
  const lint = ["build", "lint", "typecheck", "type-check"]
    .filter((name) => scripts[name])
    .map((name) => `${manager.run} ${name}`);
  return {
    runner,
    checks: { ...commands({ setup, lint: lint.join(" && "), entry: entryOf(project, manager) }), ...test },
    tests,
    notes: scripts.build ? [say("setup.buildFirst")] : [],
  };
}
