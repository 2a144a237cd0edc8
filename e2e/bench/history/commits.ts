import { execFileSync } from "node:child_process";
import { git } from "@/e2e/support/repository";

export type Kind = "fix" | "task" | "chore";

export interface Commit {
  id: string;
  parent: string;
  title: string;
  kind: Kind;
  /** Without renames. */
  changes: { status: string; path: string }[];
}

const words = (list: string): RegExp => new RegExp(`\\b(${list.trim().split(/\s+/).join("|")})\\b`, "i");

const PROSE = words(String.raw`docs? document\w* docstrings? readme changelog typos? wording comments? links? \w+\.md`);
const UPKEEP =
  words(String.raw`lint\w* clippy format(ting)? style semicolons? ci workflows? actions dependabot travis nix
  config\w* funding licen[cs]e maintainers? instructions urls tests? fuzz\w* benchmarks? refactor\w* clean.?ups? renamed?
  simplify reimplement implementation superfluous performance faster binary.size bump upgrade deps release publish version.number msrv v\d+\.\d+
  [\w-]+\.(yml|yaml|toml)`);

/** By the message alone, as someone who files the card before the work would have to. */
export function kindOf(title: string, body = ""): Kind {
  const prefix = /^(\w+)(\(.*\))?!?: /.exec(title)?.[1]?.toLowerCase() ?? "";
  if (/^fix(es)? #\d/i.test(title)) return "fix";
  if (/^(chore|docs?|test|refactor|style|perf|build|ci)$/.test(prefix) || PROSE.test(title)) return "chore";
  if (/^v?\d+(\.\d+)+\S*$/.test(title)) return "chore";
  if (prefix === "fix") return "fix";
  if (prefix === "feat") return "task";
  if (UPKEEP.test(title)) return "chore";
  return /\b(fix\w*|bugs?|correct\w*|prevent|regression)\b/i.test(title) || /^fixes #\d/i.test(body) ? "fix" : "task";
}

/** Oldest first. A merge stands for its whole branch, under the title of its pull request. */
export function lastCommits(repo: string, from: string, count: number): Commit[] {
  const log = git(repo, "log", "--first-parent", "--reverse", `-${count}`, "-z", "--format=%H%n%P%n%s%n%b", from, "--");
  return log.split("\0").flatMap((entry) => {
    const [id = "", parents = "", subject = "", body = ""] = entry.split("\n");
    const [parent] = parents.split(" ");
    if (!parent) return [];
    const title = (subject.startsWith("Merge ") && body) || subject;
    const listing = git(repo, "diff", "--name-status", "--no-renames", "-z", parent, id);
    const changes = [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status = "", path = ""]) => ({ status, path }));
    return changes.length > 0 ? { id, parent, title, kind: kindOf(title, body), changes } : [];
  });
}

export const contentOf = (repo: string, commit: string, path: string): string =>
  execFileSync("git", ["show", `${commit}:${path}`], { cwd: repo, encoding: "utf8", maxBuffer: 2 ** 28 });
