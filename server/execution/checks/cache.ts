import { mkdir, readdir, readFile, rename, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { remove } from "./checkout";

/** Null for a record that is missing or damaged: either way, the work is simply done again. */
export async function readRecord<Value>(path: string): Promise<Value | null> {
  try {
    const value = JSON.parse(await readFile(path, "utf8"));
    await utimes(path, new Date(), new Date());
    return value;
  } catch {
    return null;
  }
}

export async function writeRecord(path: string, value: unknown): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.new`, JSON.stringify(value), { mode: 0o600 });
  await rename(`${path}.new`, path);
}

/** Removes all but the most recently used entries of a folder. */
export async function keepNewest(folder: string, count: number): Promise<void> {
  const paths = (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  if (paths.length <= count) return;
  const dated = await Promise.all(paths.map(async (path) => ({ path, at: (await stat(path)).mtimeMs })));
  for (const { path } of dated.sort((a, b) => b.at - a.at).slice(count)) await remove(path);
}
