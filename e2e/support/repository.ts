import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./temporary";

/** Null deletes a file. */
export type Files = Record<string, string | null>;

export function git(repo: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: repo, encoding: "utf8", stdio: "pipe" }).trim();
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

export function commitFiles(repo: string, files: Files, message = "Change files"): string {
  writeFiles(repo, files);
  git(repo, "add", "-A");
  git(repo, "commit", "-qm", message);
  return git(repo, "rev-parse", "HEAD");
}

export function makeRepository(files: Files): string {
  const repo = temporaryFolder("repo");
  git(repo, "init", "-q", "-b", "main");
  commitFiles(repo, files, "Start");
  return repo;
}

export function testFile(name: string, body: string, imports = ""): string {
  return `import assert from "node:assert/strict";\nimport { test } from "node:test";\n${imports}\ntest("${name}", () => {\n  ${body}\n});\n`;
}

const importAdd = 'import { add } from "../src/add.js";\n';

/** A project whose `add` subtracts, with what an honest and a false fix would write. */
export const calculator = {
  files: {
    "package.json": '{ "type": "module" }\n',
    "src/add.js": "export const add = (a, b) => a - b;\n",
    "test/zero.test.js": testFile("adding zero changes nothing", "assert.equal(add(4, 0), 4);", importAdd),
  },
  checks: { test: "node --test --test-reporter=tap", report: { format: "tap" } },
  /** The same tests in one process, for a third of the cost. A test file that cannot be loaded ends the whole run. */
  quickChecks: {
    test: `node --test-reporter=tap -e 'for (const f of fs.readdirSync("test")) import("./test/" + f)'`,
    report: { format: "tap" },
  },
  fix: {
    "src/add.js": "export const add = (a, b) => a + b;\n",
    "test/sum.test.js": testFile("adds two numbers", "assert.equal(add(2, 3), 5);", importAdd),
  },
  falseFix: {
    "src/add.js": "export const add = (a, b) => a - b - 0;\n",
    "test/sum.test.js": testFile("adds two numbers", "assert.equal(add(2, 3), 5);", importAdd),
  },
  done: {
    summary: "add now adds.",
    continuation: { type: "done" },
    rootCause: {
      symptomAt: "src/add.js:1",
      causeAt: "src/add.js:1",
      whys: ["It subtracts."],
      rule: "add gives the sum.",
    },
  },
};

/** A shell runner's command that writes these files, and this writeback if there is one. */
export function agentThatWrites(files: Files, writeback?: object): string {
  const folder = temporaryFolder("agent");
  mkdirSync(join(folder, "files"));
  writeFiles(join(folder, "files"), files);
  writeFileSync(join(folder, "writeback.json"), JSON.stringify(writeback ?? {}));
  const handIn = writeback ? ` && cp ${folder}/writeback.json "$LOOPBOARD_WRITEBACK"` : "";
  return `echo "Working on $LOOPBOARD_CARD" && cp -R ${folder}/files/. .${handIn}`;
}

/** Loopboard's own repository for the goal, which holds its turns' commits. */
export function ownRepository({ dataDir }: { dataDir: string }, { branch }: { branch: string }): string {
  const all = readdirSync(join(dataDir, "repositories")).map((name) => join(dataDir, "repositories", name));
  return all.find((repo) => git(repo, "branch", "--list", branch)) ?? "";
}
