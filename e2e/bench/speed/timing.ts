import { execFileSync } from "node:child_process";
import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../support/temporary";

/** With QUICK=1, a fifth as many. It is for trying the benchmark, and its figures are rough. */
export const upTo = (count: number): number => (process.env.QUICK ? Math.ceil(count / 5) : count);

/** The floor of what is mostly processor time. It slows with a busy host as such work does. */
export const startNode = (): unknown => execFileSync(process.execPath, ["-e", "0"], { env: {} as never });
export const NODE_START = "`node -e 0`";

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;

export const median = (values: number[]): number => quantile(values, 0.5);

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each one's median time. They take turns in blocks, so that a slow minute falls on all alike. */
export async function sideBySide(blocks: number, perBlock: number, ...works: (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let block = 0; block < blocks; block++) {
    for (const [index, work] of works.entries())
      for (let run = 0; run < perBlock; run++) times[index]?.push(await timed(work));
  }
  return times.map(median);
}

/** The floor is mostly this, so every ratio to it depends on the disk. */
export async function flushTime(): Promise<number> {
  const file = openSync(join(temporaryFolder("flush"), "page"), "w");
  const page = Buffer.alloc(4096, 1);
  const [time = 0] = await sideBySide(1, 200, () => writeSync(file, page, 0, page.length, 0) && fsyncSync(file));
  closeSync(file);
  return time;
}

export const ms = (value = Number.NaN): string => `${value.toFixed(value < 10 ? 2 : 0)} ms`;

export function row(measure: string, result: string, beside: string, target: string, met: boolean): void {
  console.log(`| ${measure} | ${result} | ${beside} | ${target} | ${met ? "met" : "MISSED"} |`);
}

export function ratioRow(
  measure: string,
  [ours = 0, other = 0]: number[],
  otherName: string,
  most: number,
  unit = ms,
): void {
  const ratio = ours / other;
  row(
    measure,
    `${unit(ours)}, ${ratio.toFixed(2)} ×`,
    `${otherName}: ${unit(other)}`,
    `at most ${most} ×`,
    ratio <= most,
  );
}

export const megabytes = (value = Number.NaN): string => `${value} MB`;
