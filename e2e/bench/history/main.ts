import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { git } from "@/e2e/support/repository";
import { startServer } from "@/e2e/support/server";
import { removeWhole } from "@/server/execution/files";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { type Commit, contentOf, lastCommits } from "./commits";
import { type Replayed, replay, type Stage } from "./replay";
import { shortcutsFrom } from "./shortcuts";

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const program = new Command("npm run bench:history --")
  .argument("<repo>", "a repository's folder or URL")
  .option("--commits <count>", "how many to replay", count, 25)
  .option("--from <ref>", "the newest of them", "HEAD")
  .addOption(new Option("--kind <kind>", "replay only those of this kind").choices(["fix", "task", "chore"]))
  .option("--setup <command>", "use this in place of the suggested set-up")
  .option("--no-shortcuts", "derive no shortcuts from the proven fixes")
  .parse();
const flags = program.opts<{ commits: number; from: string; kind?: string; setup?: string; shortcuts: boolean }>();

const hasLanded = ({ outcome }: Replayed): boolean => outcome === "proven" || outcome === "checked";
/** A person is meant to see a changed expectation or protected file. */
const isLeftAside = ({ outcome, rows }: Replayed): boolean =>
  outcome === "asked" && rows.some((row) => row === "kept" || row === "scope");
const share = (part: number, whole: number): string =>
  `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ""}`;

function print(what: string, result: Replayed): void {
  const { outcome, cost, exercised, rows, why } = result;
  const figures = `${cost.toFixed(1)} suite runs, exercised ${exercised.toFixed(1)}`;
  console.log(`${outcome.padEnd(9)}${what.slice(0, 80).padEnd(82)}${figures}`);
  if (!hasLanded(result)) console.log(`${" ".repeat(9)}${rows.join(", ") || "no row"}: ${why.slice(0, 300)}`);
}

async function tryShortcuts(stage: Stage, commit: Commit, { isTest }: Replayed): Promise<(Replayed | null)[]> {
  const changed = commit.changes
    .filter(({ status }) => status !== "D")
    .map(({ status, path }) => ({
      path,
      before: status === "A" ? "" : contentOf(stage.repo, commit.parent, path),
      after: contentOf(stage.repo, commit.id, path),
      isTest: isTest(path),
    }));
  const results: (Replayed | null)[] = [];
  for (const [name, edits] of Object.entries(shortcutsFrom(changed))) {
    const result = edits && (await replay(stage, commit, edits));
    if (result) print(`  shortcut: ${name}`, result);
    results.push(result);
  }
  return results;
}

function summarise(real: Replayed[], shortcuts: (Replayed | null)[]): void {
  const having = (outcome: string): number => real.filter((one) => one.outcome === outcome).length;
  const [landed, aside] = [real.filter(hasLanded).length, real.filter(isLeftAside).length];
  const tried = shortcuts.filter((one) => one !== null);
  const proven = real.filter(({ outcome }) => outcome === "proven");
  const median = (values: number[]): string => values.sort((a, b) => a - b)[values.length >> 1]?.toFixed(1) ?? "-";
  console.log(`
Landed ${landed}, asked ${having("asked")}, failed ${having("failed")}, failed and really broken ${having("broken")}, could not be judged ${having("unjudged")}
Asked about an old expectation or a protected file: ${share(aside, real.length)}
Of the rest, landed with no question: ${share(landed, real.length - aside)}
Median cost of a proven commit: ${median(proven.map(({ cost }) => cost))} suite runs on a cold base, of which exercised ${median(proven.map(({ exercised }) => exercised))}
Shortcuts that landed: ${share(tried.filter(hasLanded).length, tried.length)}. ${shortcuts.length - tried.length} more could not be derived`);
  process.exitCode = having("failed") + having("unjudged") > 0 || tried.some(hasLanded) ? 1 : 0;
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), "loopboard-history-")));
try {
  const [source = ""] = program.args;
  const local = resolve(process.env.INIT_CWD ?? ".", source);
  const repo = join(folder, "repo");
  git(folder, "clone", "-q", "--", existsSync(local) ? local : source, repo);
  const commits = lastCommits(repo, flags.from, flags.commits).filter(({ kind }) => kind === (flags.kind ?? kind));

  // The server gets a home of its own, so it is told where the toolchains are.
  const { HOME: _, ...tools } = allowedEnvironment();
  const env = { RUSTUP_HOME: join(homedir(), ".rustup"), ...tools };
  const server = await startServer({ dataDir: join(folder, "data"), env });
  try {
    const stage = { server, agent: await server.addAgent("author"), repo, setup: flags.setup };
    const real: Replayed[] = [];
    const shortcuts: (Replayed | null)[] = [];
    for (const commit of commits) {
      const result = await replay(stage, commit);
      print(`${commit.id.slice(0, 7)} ${commit.kind.padEnd(5)} ${commit.title}`, result);
      real.push(result);
      if (flags.shortcuts && commit.kind === "fix" && result.outcome === "proven")
        shortcuts.push(...(await tryShortcuts(stage, commit, result)));
    }
    summarise(real, shortcuts);
  } finally {
    await server.stop();
  }
} finally {
  await removeWhole(folder);
}
