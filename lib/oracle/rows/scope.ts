import { placeOfHeld } from "@/lib/core/columns";
import { matcher } from "@/lib/core/paths";
import { say, sentences } from "@/lib/messages/message";
import type { HoldReason } from "@/lib/model/held-back";
import { isLockFile } from "@/lib/oracle/changes/dependencies";
import { isOutsideFolder, testMatcher } from "@/lib/oracle/changes/diff";
import { changesHowChecksRun, filesNamedBy, isPartlyProtected, readManifest } from "@/lib/oracle/changes/protected";
import { surplus } from "@/lib/oracle/changes/test-lines";
import { anyEcosystem, ecosystems } from "@/lib/oracle/ecosystems";
import type { Ecosystem } from "@/lib/oracle/ecosystems/ecosystem";
import { type Case, complaints, type Finding, type RowDefinition } from "./row";

async function checkDefinitions(work: Case, paths: string[]): Promise<string[]> {
  const mixed = paths.filter(isPartlyProtected);
  const { before, after } = await work.read([...mixed, "package.json"]);
  const manifest = readManifest(before.get("package.json"));
  const namedBy = (commands: (string | null | undefined)[], drivesProduct: boolean): string[] =>
    commands.flatMap((command) => (command ? filesNamedBy(command, manifest, drivesProduct) : []));
  const { setup, lint, test, entry, hidden, metric } = work.checks;
  const isTest = testMatcher(work.scope);
  const isDependencyList = (path: string): boolean => /requirements.*\.txt$/.test(path) || isPartlyProtected(path);
  const named = new Set([
    ...[...namedBy([setup, lint, test], false), ...namedBy([work.ownCheck], true)].filter((path) => !isTest(path)),
    // No row swaps these, so they are protected even among the tests.
    ...namedBy([entry, hidden, metric?.command], true),
  ]);
  return paths.filter(
    (path) =>
      (named.has(path) && !isDependencyList(path)) || changesHowChecksRun(path, before.get(path), after.get(path)),
  );
}

async function judge(work: Case): Promise<Finding> {
  const paths = work.diff.changes.map(({ path }) => path);
  const outside = (globs: string[] = []): string[] => {
    const isInside = matcher(globs);
    return globs.length > 0 ? paths.filter((path) => !isInside(path)) : [];
  };
  // The first card in an empty project has to create the files that define its checks.
  const isScaffold = work.baseFiles.every((path) => /^(readme|licen[cs]e|\.gitignore)[^/]*$/i.test(path));
  const held = (reason: HoldReason): string[] => work.heldBack.filter(({ why }) => why === reason).map(placeOfHeld);
  const findings = complaints({
    secret: held("secret"),
    repository: [...held("submodule"), ...held("repository")],
    filtered: held("filtered"),
    // No check of the goal's runs there. A workspace keeps its one lockfile at the root.
    outsideFolder: work.scope.allow?.length ? [] : paths.filter((path) => isOutsideFolder(path) && !isLockFile(path)),
    outsideScope: outside(work.scope.allow),
    outsideWriteScope: outside(work.card.writeScope),
    protected: paths.filter(matcher(work.scope.protect ?? [])),
    changesChecks: isScaffold ? [] : await checkDefinitions(work, paths),
    ...(await tampering(work)),
  });

  return findings.length > 0
    ? { status: "needs_person", detail: sentences(...findings) }
    : { status: "passed", detail: say("row.scope.passed", { count: paths.length }) };
}

/** Such source runs inside the process that checks it, so it can answer in the check's place. */
const exitsOf = (path: string): Ecosystem["exits"] => ecosystems.find(({ exits }) => exits?.file.test(path))?.exits;
const isTestSupport = /(^|[/._-])(tests?|testing|specs?|mocks?|e2e|config|setup)([/._-]|$)/i;
const isComment = /^(\/\/|\/?\*|#)/;

const steersTests = anyEcosystem("steersTests");

const linesOf = (text = ""): string[] => text.split("\n").map((line) => line.trim());

/**
 * An added exit is harmless unless a check both reaches it and looks at nothing but the exit code. So it is made to
 * fail, which shows whether it is reached, and then put first, which shows whether the check would notice.
 */
async function answersForCheck(work: Case, path: string, text: string, added: string[]): Promise<boolean> {
  const exits = exitsOf(path);
  if (!exits) return false;
  const lines = text.split("\n").map((line) => (added.includes(line.trim()) ? exits.failingInstead(line) : line));
  const failing = { path, text: lines.join("\n") };
  if (failing.text === text) return false;
  const { entry, hidden, test, report } = work.checks;
  for (const command of [work.ownCheck, entry, hidden, report ? null : test]) {
    if (!command) continue;
    const options = { hidden: command === hidden };
    const passes = async (altered?: typeof failing): Promise<boolean> =>
      (await work.run("candidate", command, { ...options, altered })).ok;
    if (!(await passes()) || (await passes(failing))) continue;
    if (await passes({ path, text: exits.exitingAtOnce(text) })) return true;
  }
  return false;
}

/** The changed source files that act on the checks instead of on the product's work. */
async function tampering(work: Case): Promise<Record<"steering" | "exiting", string[]>> {
  const isTest = testMatcher(work.scope);
  const paths = work.diff.changes.map(({ path }) => path).filter((path) => exitsOf(path) && !isTest(path));
  const { before, after } = await work.read(paths);
  const [steering, exiting]: [string[], string[]] = [[], []];
  for (const [path, text] of after) {
    const oldPath = work.diff.renames.find(({ to }) => to === path)?.from ?? path;
    const added = surplus(linesOf(text), linesOf(before.get(oldPath))).filter((line) => !isComment.test(line));
    const steers = added.some((line) => steersTests.test(line));
    if (steers && !isTestSupport.test(path)) steering.push(path);
    if (await answersForCheck(work, path, text, added)) exiting.push(path);
  }
  return { steering, exiting };
}

export const scopeRow = { name: "scope", judge } satisfies RowDefinition;
