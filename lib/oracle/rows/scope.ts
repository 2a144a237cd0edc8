import { matcher } from "@/lib/core/paths";
import { plural } from "@/lib/core/text";
import { type HoldReason, placeOfHeld } from "@/lib/model/held-back";
import type { Case, Finding } from "../case";
import { isLockFile } from "../dependencies";
import { filesNamedBy, readManifest } from "../named-files";
import { testMatcher } from "../paths";
import { isOutsideFolder } from "../project-folder";
import { changesHowChecksRun, isPartlyProtected } from "../protected";
import { tampering } from "../tampering";
import { listed } from "../wording";

async function checkDefinitions(work: Case, paths: string[]): Promise<string[]> {
  const mixed = paths.filter(isPartlyProtected);
  const [before, after] = await Promise.all([
    work.read("base", [...mixed, "package.json"]),
    work.read("candidate", mixed),
  ]);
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

export async function scopeRow(work: Case): Promise<Finding> {
  const paths = work.diff.changes.map(({ path }) => path);
  const outside = (globs: string[] = []): string[] => {
    const isInside = matcher(globs);
    return globs.length > 0 ? paths.filter((path) => !isInside(path)) : [];
  };
  // The first card in an empty project has to create the files that define its checks.
  const isScaffold = work.baseFiles.every((path) => /^(readme|licen[cs]e|\.gitignore)[^/]*$/i.test(path));
  const held = (reason: HoldReason): string[] => work.heldBack.filter(({ why }) => why === reason).map(placeOfHeld);
  const findings = Object.entries({
    "Left out, since it seems to hold a secret": held("secret"),
    "Left out, since it is a repository of its own": [...held("submodule"), ...held("repository")],
    "Left out, since your git would filter it": held("filtered"),
    // No check of the goal's runs there. A workspace keeps its one lockfile at the root.
    "Outside the goal's folder": work.scope.allow?.length
      ? []
      : paths.filter((path) => isOutsideFolder(path) && !isLockFile(path)),
    "Outside the goal's scope": outside(work.scope.allow),
    "Outside the card's write scope": outside(work.card.writeScope),
    "Protected by the goal": paths.filter(matcher(work.scope.protect ?? [])),
    "Changes how checks run": isScaffold ? [] : await checkDefinitions(work, paths),
    ...(await tampering(work)),
  }).flatMap(([what, files]) => (files.length > 0 ? [`${what}: ${listed(files)}.`] : []));

  return findings.length > 0
    ? { status: "needs_person", detail: findings.join(" ") }
    : { status: "passed", detail: `${plural(paths.length, "file")} changed, none protected or out of scope.` };
}
