import { readFile, stat } from "node:fs/promises";
import { glob } from "tinyglobby";
import { REPORT_CHARS } from "./command";

async function versions(cwd: string, pattern: string): Promise<Map<string, bigint>> {
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**", ".git/**"];
  const paths = (await glob(pattern, { cwd, ignore, dot: true, absolute: true })).sort();
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path, { bigint: true }) })));
  return new Map(
    files.filter(({ stats }) => stats.size <= REPORT_CHARS).map(({ path, stats }) => [path, stats.ctimeNs]),
  );
}

/** Call before a run. The result reads only the reports that the run wrote, never one that was committed. */
export async function watchReports(cwd: string, pattern: string): Promise<() => Promise<string[]>> {
  const before = await versions(cwd, pattern);
  return async () => {
    const written = [...(await versions(cwd, pattern))].filter(([path, version]) => before.get(path) !== version);
    return Promise.all(written.map(([path]) => readFile(path, "utf8")));
  };
}
