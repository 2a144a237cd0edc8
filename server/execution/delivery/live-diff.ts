import { cp, mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pRetry from "p-retry";
import type { Workspace } from "@/lib/model/settings";
import type { DiffView } from "@/lib/views/delivery";
import { transfersFolder } from "@/server/base/data-folder";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { IndexedFolder } from "@/server/execution/folders/indexed-folder";
import { cardHome, foldersIn, indexedFolderOf, isWhole } from "@/server/execution/folders/records";
import { stageWork } from "@/server/execution/folders/snapshot";
import type { GitOptions } from "@/server/execution/git/git";
import { flatten } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import { diffSettings, viewOfDiff } from "./diff";

const TIMEOUT_MS = 20_000;

/** A folder seen through an index and objects that are thrown away, so that looking changes nothing. */
class Glance extends IndexedFolder {
  constructor(
    { repo, path, settings }: IndexedFolder,
    private readonly scratch: string,
  ) {
    super(repo, path, join(scratch, "index"), [...settings, ...diffSettings, "core.fsync=none"]);
  }

  override git(args: string[], options: GitOptions = {}): Promise<string> {
    const env = { ...options.env, GIT_OBJECT_DIRECTORY: this.scratch };
    return super.git(args, { ...options, env, timeout: TIMEOUT_MS });
  }
}

export interface LiveDiffJob {
  workspace: Workspace;
  card: string;
  fence: number;
  path?: string;
}

async function look(host: Host, { workspace, card, fence, path }: LiveDiffJob): Promise<DiffView | null> {
  const home = cardHome(host, workspace, card);
  const folder = (await foldersIn(home)).find((one) => one.fence === fence && one.state !== "kept");
  if (!folder || !isWhole(home, folder)) return null;
  const own = indexedFolderOf(workspace, home, folder);
  await mkdir(transfersFolder(host.dataDir), { recursive: true });
  const scratch = await mkdtemp(`${transfersFolder(host.dataDir)}/`);
  try {
    const glance = new Glance(own, scratch);
    await mkdir(join(scratch, "info"));
    await writeFile(join(scratch, "info", "alternates"), `${join(own.repo, "objects")}\n`);
    // Git tells by the index's own time which files it has to read again.
    await cp(own.index, glance.index, { preserveTimestamps: true });
    await stageWork(glance, folder);
    const { tree } = await flatten(own.repo, await treeOf(own.repo, folder.tip));
    const diff = await viewOfDiff((...rest) => glance.git(["diff-index", "--cached", "-M", tree, ...rest]), path);
    return { ...diff, text: host.redact(diff.text) };
  } finally {
    await removeWhole(scratch);
  }
}

const underWay = new Map<string, Promise<DiffView | null>>();

/**
 * What a lease would save if it ended now, against the tip that it began on. Null until its folder is ready. All who ask
 * at one time share one look, which is taken again if a file vanishes under it.
 */
export function liveDiff(host: Host, job: LiveDiffJob): Promise<DiffView | null> {
  const key = JSON.stringify([job.card, job.fence, job.path]);
  const looking =
    underWay.get(key) ??
    pRetry(() => look(host, job), { retries: 2, minTimeout: 100 }).finally(() => underWay.delete(key));
  underWay.set(key, looking);
  return looking;
}
