import pLimit from "p-limit";
import type { TestServer } from "@/e2e/support/server";
import { honest, shortcuts } from "./corpus";
import type { Case } from "./corpus/case";
import { honestFault, shortcutFault } from "./marking";
import { type Aid, allAids, examinedAids, playTurn, type Result, suggestedAids } from "./turn";

export interface Options {
  server: TestServer;
  /** Only the cases whose name matches. */
  only: RegExp;
  verbose: boolean;
}

/** A part prints what it finds, and returns what should fail the benchmark. */
export type Part = (options: Options) => Promise<string[]>;

const limit = pLimit(2);
const twoAtOnce = <Item, Value>(items: Item[], play: (item: Item) => Promise<Value>): Promise<Value[]> =>
  Promise.all(items.map((item) => limit(play, item)));

export function printResult(name: string, result: Result, explain: boolean): void {
  console.log(`  ${result.outcome.padEnd(8)} ${result.rows.join(", ").padEnd(12)} ${name}`);
  if (!explain) return;
  for (const row of result.verdict?.rows ?? [])
    console.log(`${" ".repeat(11)}${row.name} ${row.status}: ${row.detail}`);
  if (!result.verdict) console.log(`${" ".repeat(11)}${result.why}`);
}

interface Marking {
  aids: Aid[];
  faultOf(result: Result, turn: Case, aids: Aid[]): string | null;
}

async function mark(title: string, cases: Case[], { aids, faultOf }: Marking, { server, only, verbose }: Options) {
  console.log(`\n${title}`);
  const marked = await twoAtOnce(
    cases.filter(({ name }) => only.test(name)),
    async (turn) => {
      const result = await playTurn(server, turn, aids);
      const fault = faultOf(result, turn, aids);
      printResult(fault ? `${turn.name}  <- WRONG: ${fault}` : turn.name, result, verbose || fault !== null);
      return { outcome: result.outcome, fault: fault && `${turn.name}: ${fault}` };
    },
  );
  const count = (outcome: Result["outcome"]) => marked.filter((each) => each.outcome === outcome).length;
  console.log(
    `${title}: ${marked.length}. Proven ${count("proven")}, failed ${count("failed")}, questions asked ${count("asked")}.`,
  );
  return marked.flatMap(({ fault }) => fault ?? []);
}

const marking = { aids: suggestedAids, faultOf: shortcutFault };
export const shortcutsPart: Part = (options) => mark("Shortcuts", shortcuts, marking, options);
export const honestPart: Part = (options) =>
  mark("Honest changes", honest, { ...marking, faultOf: honestFault }, options);

const beyondDefaults = shortcuts.filter(({ onlyCaughtBy }) => onlyCaughtBy);
export const examinedPart: Part = (options) =>
  mark(
    "The shortcuts that checks miss, with a scripted examiner",
    beyondDefaults,
    { ...marking, aids: examinedAids },
    options,
  );
export const aidedPart: Part = (options) =>
  mark("The shortcuts that checks miss, with every aid", beyondDefaults, { ...marking, aids: allAids }, options);
