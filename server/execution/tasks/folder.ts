import { existsSync } from "node:fs";
import { mkdir, readdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { baseName } from "@/lib/core/paths";
import { clipStart, messageOf } from "@/lib/core/text";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { FolderJob } from "@/lib/tasks/tasks";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { keyedQueue } from "@/server/execution/async";
import { checksPath } from "@/server/execution/checks/checker";
import { runCommand } from "@/server/execution/checks/command";
import { keepNewest, markUsed, removeWhole } from "@/server/execution/files";
import { stampOf } from "@/server/execution/folders/changes";
import { type PreparedFolder, prepareFolder, type SetUp } from "@/server/execution/folders/prepare";
import { listTree, setUpInputs } from "@/server/execution/git/trees";
import { capture } from "@/server/execution/process/capture";

const TEMPLATES_KEPT = 2;

/** A template is not removed while it is being copied. */
const usingTemplates = keyedQueue();

/** Copies a folder's content into another. The disk shares the blocks where it can, and no file is ever linked. */
async function copyInto(from: string, to: string): Promise<boolean> {
  await mkdir(to, { recursive: true });
  const flags = process.platform === "darwin" ? ["-RPpc"] : ["-RPp", "--reflink=auto"];
  return (await capture("cp", [...flags, `${from}/.`, to], {})).exitCode === 0;
}

/** npm's and Yarn's folders work wherever they lie. A venv, or pnpm's, has its own path written all over it. */
function canBeCopied(root: string, outputs: string[]): boolean {
  const isModules = (path: string): boolean =>
    baseName(path) === "node_modules" && !existsSync(join(root, path, ".modules.yaml"));
  return outputs.length > 0 && outputs.every(isModules);
}

async function keepTemplate(template: string, root: string, outputs: string[]): Promise<void> {
  if (existsSync(template)) return;
  const draft = `${template}.new`;
  await removeWhole(draft);
  for (const path of outputs) if (!(await copyInto(join(root, path), join(draft, path)))) return removeWhole(draft);
  await rename(draft, template);
  await keepNewest(dirname(template), TEMPLATES_KEPT);
}

async function copyTemplate(template: string, root: string): Promise<boolean> {
  if (!existsSync(template)) return false;
  await markUsed(template);
  for (const name of await readdir(template))
    if (!(await copyInto(join(template, name), join(root, name)))) return false;
  return true;
}

/** Set-up runs in the card's own folder, unless an earlier card's result for the same manifests can be copied. */
function setUpOf(host: Host, job: FolderJob, policy: SandboxPolicy, signal: AbortSignal): SetUp | undefined {
  const { workspace, setup } = job;
  if (!setup) return;
  const { command, timeoutSeconds } = setup;
  const templates = join(checksPath(host, workspace), "templates");
  return {
    keyFor: async (start) =>
      digest(command, workspace.folder, await setUpInputs(workspace, start, command), process.version),
    async run({ root, path: cwd }, key, { pristine, outputs }) {
      const template = join(templates, key);
      if (pristine && (await usingTemplates(templates, () => copyTemplate(template, root)))) return null;
      const confinement = { purpose: "turn", setup: true, root, workspace, policy } as const;
      const { exitCode, output } = await runCommand(host, command, { cwd, confinement, timeoutSeconds, signal }).catch(
        (error) => {
          signal.throwIfAborted();
          return { exitCode: null, output: host.redact(messageOf(error)) };
        },
      );
      if (exitCode !== 0) return clipStart(output.trim(), 2000);
      const made = pristine ? await outputs() : [];
      if (canBeCopied(root, made)) await usingTemplates(templates, () => keepTemplate(template, root, made));
      return null;
    },
  };
}

/** A lease's folder, with set-up run in it. */
export function readyFolder(
  host: Host,
  job: FolderJob,
  policy: SandboxPolicy,
  signal: AbortSignal,
): Promise<PreparedFolder> {
  return prepareFolder(host, job, setUpOf(host, job, policy, signal));
}

export type TaskFolder = Pick<PreparedFolder, "root" | "path" | "conflicts" | "setupFailure"> & { start?: string };

/** The card's folder. Where its goal has no workspace, that is a plain one which lasts from turn to turn. */
export async function folderFor(
  host: Host,
  { card, folder, policy }: { card: string; folder: FolderJob | null; policy: SandboxPolicy },
  signal: AbortSignal,
): Promise<TaskFolder> {
  if (folder) return readyFolder(host, folder, policy, signal);
  const path = join(host.dataDir, "scratch", card);
  await mkdir(path, { recursive: true });
  return { root: path, path, conflicts: [], setupFailure: null };
}

/** Changes when one of the project's files is written, or in a folder with no repository any file. */
export async function fingerprint({ root, start }: TaskFolder, job: FolderJob | null): Promise<string> {
  const files =
    job && start
      ? [...(await listTree(job.workspace.gitDir, start)).keys()]
      : (await glob("**", { cwd: root, dot: true, followSymbolicLinks: false })).sort();
  return digest(
    files,
    files.map((file) => stampOf(root, file)),
  );
}
