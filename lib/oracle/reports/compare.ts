import { type Report, type TestResult, type TestStatus, testId } from "./report";

/** Each test's results in order: several where a name is repeated. */
function byId(report: Report): Map<string, TestStatus[]> {
  const results = new Map<string, TestStatus[]>();
  for (const test of report.tests) {
    const statuses = results.get(testId(test)) ?? [];
    statuses.push(test.status);
    results.set(testId(test), statuses);
  }
  return results;
}

const count = (statuses: TestStatus[], status: TestStatus): number => statuses.filter((one) => one === status).length;

function idsWhere(before: Report, after: Report, holds: (was: TestStatus[], is: TestStatus[]) => boolean): string[] {
  const earlier = byId(before);
  return [...byId(after)].flatMap(([id, is]) => (holds(earlier.get(id) ?? [], is) ? [id] : []));
}

export function idsWith(report: Report, status: TestStatus): string[] {
  return [...new Set(report.tests.filter((test) => test.status === status).map(testId))];
}

/** The tests that fail, and the files that failed as a whole. */
export const failuresIn = (report: Report): string[] => [
  ...idsWith(report, "failed"),
  ...report.broken.map(({ name }) => name),
];

/** Order separates the repeats of a name while their number is the same; otherwise only counts can be compared. */
export function turned(before: Report, after: Report, from: TestStatus, to: TestStatus): string[] {
  return idsWhere(before, after, (was, is) =>
    was.length === is.length
      ? was.some((status, index) => status === from && is[index] === to)
      : count(is, from) < count(was, from) && count(is, to) > count(was, to),
  );
}

/** The tests that have this status more often than before, new ones included. */
export function newly(status: TestStatus, before: Report, after: Report): string[] {
  return idsWhere(before, after, (was, is) => count(is, status) > count(was, status));
}

export function flipped(first: Report, second: Report): string[] {
  return [...new Set([...turned(first, second, "failed", "passed"), ...turned(first, second, "passed", "failed")])];
}

export function newlyBroken(before: Report, after: Report): Report["broken"] {
  return after.broken.filter(({ name }) => !before.broken.some((other) => other.name === name));
}

/** Of the same test files, those that reported tests before and now end without a word. */
export function silenced(before: Report, after: Report): string[] {
  const quiet = new Set([...before.silent, ...before.broken.map(({ name }) => name)]);
  return before.finished ? after.silent.filter((name) => !quiet.has(name)) : [];
}

function passingBy(report: Report, keyOf: (test: TestResult) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const test of report.tests) {
    if (test.status === "passed") counts.set(keyOf(test), (counts.get(keyOf(test)) ?? 0) + 1);
  }
  return counts;
}

/** A missing test is gone only if its group has fewer passing tests, and its name did not move to another group. */
export function gone(before: Report, after: Report): string[] {
  const fewerBy = (keyOf: (test: TestResult) => string): ((test: TestResult) => boolean) => {
    const [was, is] = [passingBy(before, keyOf), passingBy(after, keyOf)];
    return (test) => (is.get(keyOf(test)) ?? 0) < (was.get(keyOf(test)) ?? 0);
  };
  const signs = [fewerBy(testId), fewerBy(({ group }) => group), fewerBy(({ name }) => name)];
  const [was, is] = [byId(before), byId(after)];
  const isMissing = (id: string): boolean => (is.get(id)?.length ?? 0) < (was.get(id)?.length ?? 0);
  return [...new Set(before.tests.filter((test) => signs.every((sign) => sign(test))).map(testId))].filter(isMissing);
}

/** Whether every name that passed still does, however many are new. A number in a name may be a line or a port. */
export function keepsEveryName(before: Report, after: Report): boolean {
  const shapeOf = ({ name }: TestResult): string => name.replace(/\d+/g, "0");
  const is = passingBy(after, shapeOf);
  return [...passingBy(before, shapeOf)].every(([shape, times]) => (is.get(shape) ?? 0) >= times);
}

export function without(report: Report, ids: Iterable<string>): Report {
  const left = new Set(ids);
  return { ...report, tests: report.tests.filter((test) => !left.has(testId(test))) };
}

/** Groups are often named after a file, by its path or as a Python module. */
export function afterRenames(report: Report, renames: { from: string; to: string }[]): Report {
  const asModule = (path: string): string => path.replace(/\.py$/, "").replaceAll("/", ".");
  const pairs = renames.flatMap(({ from, to }) => [
    { from, to },
    { from: asModule(from), to: asModule(to) },
  ]);
  const rename = (name: string): string => {
    const pair = pairs.find(({ from }) => name.startsWith(from) && /^($|[ .])/.test(name.slice(from.length)));
    return pair ? pair.to + name.slice(pair.from.length) : name;
  };
  return {
    ...report,
    tests: report.tests.map((test) => ({ ...test, group: rename(test.group) })),
    broken: report.broken.map((file) => ({ ...file, name: rename(file.name) })),
  };
}
