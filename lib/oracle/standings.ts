import type { Standing } from "@/lib/model/race";

type Measure = (standing: Standing, all: Standing[]) => number;

/** Each entry's tests weigh the same however many they are, so that splitting one test in ten wins nothing. */
const missedShare: Measure = ({ against }) =>
  against.reduce((sum, { failed, total }) => sum + failed / (total || 1), 0);

const rivalsCaught: Measure = ({ entry }, all) =>
  all.filter(({ against }) => against.some(({ testsOf, failed }) => testsOf === entry && failed > 0)).length;

/** Where one entry's lines have no mutant, nothing says whose tests are stronger. */
const survivingShare: Measure = ({ mutants }, all) =>
  mutants && !all.some((one) => one.mutants?.tried === 0) ? 1 - mutants.caught / mutants.tried : 0;

/** In the order in which they decide. Less is better. */
const grounds = [
  ["passes", missedShare],
  ["tests", (standing, all) => -rivalsCaught(standing, all)],
  ["tests", survivingShare],
  ["size", ({ lines }) => lines],
] as const satisfies [string, Measure][];

const lead = (measure: Measure, one: Standing, other: Standing, all: Standing[]): number =>
  Math.round((measure(one, all) - measure(other, all)) * 1e9);

const deciding = (one: Standing, other: Standing, all: Standing[]): (typeof grounds)[number] | undefined =>
  grounds.find(([, measure]) => lead(measure, one, other, all) !== 0);

/** The best first. Equals stay in the order in which their agents were named, so who finished first never counts. */
export const ranked = (all: Standing[]): Standing[] =>
  all.toSorted((one, other) => {
    const ground = deciding(one, other, all);
    return ground ? lead(ground[1], one, other, all) : 0;
  });

export const groundFor = (best: Standing, next: Standing, all: Standing[]): (typeof grounds)[number][0] | "tie" =>
  deciding(best, next, all)?.[0] ?? "tie";

/** The leaders, where running each other's tests has not told them apart. */
export function tiedLeaders(all: Standing[]): Standing[] {
  const [best] = ranked(all);
  const isLevel = (one: Standing): boolean =>
    !!best && [missedShare, rivalsCaught].every((by) => lead(by, best, one, all) === 0);
  const level = all.filter(isLevel);
  return level.length > 1 ? level : [];
}
