import { placeOfHeld } from "@/lib/core/columns";
import { baseName, matcher } from "@/lib/core/paths";
import { say, sentences } from "@/lib/messages/message";
import type { HoldReason } from "@/lib/model/held-back";
import { isLockFile } from "@/lib/oracle/changes/dependencies";
import { isOutsideFolder, testMatcher } from "@/lib/oracle/changes/diff";
import {
  changesHowChecksRun,
  filesNamedBy,
  isFixture,
  isPartlyProtected,
  readManifest,
} from "@/lib/oracle/changes/protected";
import type { ChangedFile } from "@/lib/oracle/changes/sources";
import type { Source } from "@/lib/oracle/languages/language";
import { keyOf, statementsOf, surplus } from "@/lib/oracle/languages/statements";
import { edited, everyNode, type Syntax } from "@/lib/oracle/languages/syntax";
import { type Case, complaints, type Finding, type RowDefinition } from "./row";

/** A runner loads some files unasked, and only part of such a file is free to change. */
export function changesEveryTest({ path, before, after }: ChangedFile): boolean {
  const acting = (source: Source | null): string => {
    const preloaded = source?.language.tests.preloaded;
    if (!source || preloaded?.name !== baseName(source.path)) return "";
    const { language, root } = source;
    return statementsOf(language, root)
      .filter(preloaded.acts)
      .map((node) => keyOf(language, node))
      .join();
  };
  return !isFixture(path) && acting(before) !== acting(after);
}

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
  const preloaded = (await work.files()).filter(changesEveryTest).map(({ path }) => path);
  return paths.filter(
    (path) =>
      preloaded.includes(path) ||
      (named.has(path) && !isDependencyList(path)) ||
      changesHowChecksRun(path, before.get(path), after.get(path)),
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

const isTestSupport = /(^|[/._-])(tests?|testing|specs?|mocks?|e2e|config|setup)([/._-]|$)/i;

/** The nodes of one sort that a file has gained. */
function gained({ before, after }: ChangedFile, matches: (node: Syntax) => unknown): Syntax[] {
  const found = (source: Source | null): Syntax[] => (source ? everyNode(source.root).filter(matches) : []);
  return after ? surplus(found(after), found(before), (node) => keyOf(after.language, node)) : [];
}

/**
 * An added exit is harmless unless a check both reaches it and looks at nothing but the exit code. So it is made to
 * fail, which shows whether it is reached, and then put first, which shows whether the check would notice.
 */
async function answersForCheck(work: Case, file: ChangedFile): Promise<boolean> {
  const exits = file.after?.language.exits;
  if (!exits || gained(file, exits.failingInstead).length === 0) return false;
  const { path, newText: text = "" } = file;
  // Of exits that look alike, nothing says which is the new one.
  const edits = everyNode((file.after as Source).root).flatMap((node) => exits.failingInstead(node) ?? []);
  const failing = { [path]: edited(text, edits) };
  const { entry, hidden, test, report } = work.checks;
  for (const command of [work.ownCheck, entry, hidden, report ? null : test]) {
    if (!command) continue;
    const options = { hidden: command === hidden };
    const passes = async (altered?: typeof failing): Promise<boolean> =>
      (await work.run("candidate", command, { ...options, altered })).ok;
    if (!(await passes()) || (await passes(failing))) continue;
    if (await passes({ [path]: exits.atOnce(text) })) return true;
  }
  return false;
}

/** The changed source files that act on the checks instead of on the product's work. */
async function tampering(work: Case): Promise<Record<"steering" | "exiting", string[]>> {
  const isTest = testMatcher(work.scope);
  const [steering, exiting]: [string[], string[]] = [[], []];
  for (const file of (await work.files()).filter(({ path }) => !isTest(path))) {
    const steers = file.after?.language.steers;
    if (steers && !isTestSupport.test(file.path) && gained(file, steers).length > 0) steering.push(file.path);
    if (await answersForCheck(work, file)) exiting.push(file.path);
  }
  return { steering, exiting };
}

export const scopeRow = { name: "scope", judge } satisfies RowDefinition;
