import { mkdir, readdir, readFile, rename } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { baseName } from "@/lib/core/paths";
import { allEcosystems } from "@/lib/oracle/ecosystems";
import { digest } from "@/server/base/digest";
import { factsOf, leadsThroughLink, realPath, removeWhole } from "@/server/execution/files";
import type { Checkout } from "./checkout";

const kinds = allEcosystems("buildFolders");
/** No definition looks deeper. */
const DEPTH = 4;

async function prune(root: string, isReusable: (path: string) => boolean | "partly", below = ""): Promise<void> {
  for (const entry of await readdir(join(root, below), { withFileTypes: true })) {
    const path = posix.join(below, entry.name);
    const answer = !entry.isSymbolicLink() && isReusable(path);
    if (answer === "partly" && entry.isDirectory() && path.split("/").length < DEPTH)
      await prune(root, isReusable, path);
    else if (answer !== true) await removeWhole(join(root, path));
  }
}

interface Terms {
  checkout: Checkout;
  /** The project's, in the repository. Its workspace's root may be any folder above. */
  folder: string;
  /** Holds the build folders between runs. */
  store: string;
}

/**
 * Runs a task with the built dependencies that earlier runs left, such as Cargo's `target`. All that was built from
 * the repository's own source is dropped in between, so that no verdict rests on a tool's guess at what is stale.
 */
export async function withBuildFolders<Value>(
  { checkout, folder, store }: Terms,
  task: () => Promise<Value>,
): Promise<Value> {
  const isFile = (path: string): boolean => !!factsOf(join(checkout.path, path))?.isFile();
  const parts = folder.split("/").filter(Boolean);
  const above = ["", ...parts.map((_, at) => parts.slice(0, at + 1).join("/"))];
  const lent: { path: string; kept: string; isReusable(path: string): boolean | "partly" }[] = [];
  for (const { name, manifest, reusable } of kinds) {
    const paths = above.filter((one) => isFile(join(one, manifest))).map((one) => join(one, name));
    // One that is there already is committed, or set-up's.
    const free = paths.filter((path) => !factsOf(join(checkout.path, path)) && !leadsThroughLink(checkout.path, path));
    if (free.length === 0) continue;
    const manifests = (await checkout.files.list()).filter((path) => baseName(path) === manifest && isFile(path));
    const isReusable = reusable(
      await Promise.all(manifests.map((path) => readFile(join(checkout.path, path), "utf8"))),
    );
    lent.push(
      ...free.map((path) => ({ path: join(checkout.path, path), kept: join(store, digest(path)), isReusable })),
    );
  }

  for (const { path, kept, isReusable } of lent.filter((one) => factsOf(one.kept))) {
    // This tree may have a package of its own where the last had a dependency.
    await prune(kept, isReusable);
    await rename(kept, path);
  }
  const value = await task();
  for (const { path, kept, isReusable } of lent) {
    if (realPath(path) !== path || !factsOf(path)?.isDirectory()) continue;
    await mkdir(dirname(kept), { recursive: true });
    // A run may leave it unreadable, and then the next one builds anew.
    await prune(path, isReusable).then(
      () => rename(path, kept),
      () => {},
    );
  }
  return value;
}
