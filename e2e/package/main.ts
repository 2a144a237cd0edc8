// Installs Loopboard outside the checkout, as a user would, and runs the sample there: npm run test:package
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect } from "@playwright/test";
import { execa } from "execa";
import { findBrowser } from "../../scripts/setup/browser.js";
import { clientOf, eventually } from "../support/client";
import { calculator, commitFiles, git, makeRepository } from "../support/repository";
import { ownerToken, projectRoot } from "../support/server";
import { temporaryFolder } from "../support/temporary";

/** What `npm run` added would lead back to the checkout's packages. */
const outside = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_|^INIT_CWD$/.test(name))),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":"),
  // A git install runs the install script of Prisma's CLI, which would download an engine that is never used.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  CHECKPOINT_DISABLE: "1",
};

const npm = (cwd: string, ...args: string[]) =>
  execa("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd,
    env: outside,
    extendEnv: false,
    stderr: "inherit",
  });

async function tarball(): Promise<string> {
  const folder = temporaryFolder("pack");
  await npm(projectRoot, "pack", "--pack-destination", folder);
  const file = join(folder, readdirSync(folder)[0]);
  console.log(`The tarball is ${(statSync(file).size / 1e6).toFixed(1)} MB.`);
  return file;
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl(): Promise<string> {
  const repo = temporaryFolder("source");
  const files = git(projectRoot, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name && existsSync(join(projectRoot, name)))) {
    cpSync(join(projectRoot, file), join(repo, file));
  }
  git(repo, "init", "-q", "-b", "main");
  commitFiles(repo, {});
  return `git+${pathToFileURL(repo)}`;
}

/** It starts the sample from the page, so the server action is tried too, and then visits each kind of page. */
async function proveSample(url: string): Promise<string> {
  const owner = clientOf(url, ownerToken);
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    const page = await browser.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "response",
      (response) => response.status() >= 400 && faults.push(`${response.status()} ${response.url()}`),
    );
    await page.goto(`${url}/sign-in?token=${ownerToken}`);
    await page.getByRole("button", { name: "Try the sample" }).click();
    const { items } = await eventually(
      () => owner.get("/goals"),
      (goals) => goals.items.length > 0,
    );
    const goal = items[0].key;
    await owner.patch(`/goals/${goal}`, { autopilot: true });
    const proven = await eventually(
      async () => (await owner.get(`/goals/${goal}/cards`)).items.find(({ grade }) => grade === "proven"),
      Boolean,
      300_000,
    );
    await expect(page.locator(`[data-column="done"] [data-card="${proven.key}"]`)).toBeVisible({ timeout: 60_000 });
    for (const path of [
      "/inbox",
      "/agents",
      ...["overview", "efficiency", "replay", "settings"].map((tab) => `/goals/${goal}/${tab}`),
    ]) {
      await page.goto(url + path);
      await expect(page.getByRole("heading").first()).toBeVisible({ timeout: 60_000 });
    }
    assert.deepEqual(faults, []);
    return proven.key;
  } finally {
    await browser.close();
  }
}

/** With no server and no settings, in a repository that has never seen Loopboard. */
async function proveBranches(program: string, env: Record<string, string>): Promise<void> {
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } });
  const repo = makeRepository({ ...calculator.files, "package.json": manifest });
  const shortcut = {
    ...calculator.fix,
    "src/add.js": "export const add = (a, b) => (a === 2 && b === 3 ? 5 : a - b);\n",
  };
  for (const [branch, files, code, said] of [
    ["honest", calculator.fix, 0, /^Proven\./],
    ["false", calculator.falseFix, 1, /^Failed\./],
    ["shortcut", shortcut, 11, /^Not proven/],
  ] as const) {
    git(repo, "checkout", "-qb", branch, "main");
    commitFiles(repo, files);
    const options = { cwd: repo, env, extendEnv: false, reject: false };
    const { stdout, stderr, exitCode } = await execa(program, ["prove", "--base", "main"], options);
    assert.match(stdout, said, `${branch}: ${stdout}${stderr}`);
    assert.equal(exitCode, code);
  }
}

async function installAndRun(source: string): Promise<string> {
  const home = temporaryFolder("install");
  writeFileSync(join(home, "package.json"), "{}");
  await npm(home, "install", source);
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, LOOPBOARD_OWNER_TOKEN: ownerToken };
  const program = join(home, "node_modules/.bin/loopboard");
  await proveBranches(program, { PATH: env.PATH, HOME: home });
  const loopboard = (...args: string[]) => execa(program, args, { cwd: home, env, extendEnv: false, all: true });
  const server = loopboard("serve", "--port", "0", "--no-open");
  try {
    let said = "";
    server.all.on("data", (text) => (said += text));
    const started = eventually(() => /running at (\S+)/.exec(said)?.[1]);
    const url = await Promise.race([started, server.then(() => assert.fail(said))]);
    const card = await proveSample(url);
    // These load packages that nothing above has needed.
    await loopboard("backup");
    await loopboard("export-goal", card.split("-")[0]);
    assert.equal((await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ownerToken}` } })).status, 200);
    assert.doesNotMatch(said, /"level":[56]0/);
    return card;
  } finally {
    server.kill();
    await server;
  }
}

const sources = { tarball, git: gitUrl };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sources)) {
  assert.ok(Object.hasOwn(sources, name), `Choose from: ${Object.keys(sources).join(", ")}.`);
  const started = Date.now();
  const card = await installAndRun(await sources[name]());
  console.log(`${name}: installed, and ${card} is proven (${Math.round((Date.now() - started) / 1000)} s).`);
}
