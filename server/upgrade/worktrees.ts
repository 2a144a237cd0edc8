import { existsSync, lstatSync } from "node:fs";
import { appendFile, copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { glob } from "tinyglobby";
import { z } from "zod";
import type { Workspace } from "@/lib/model/settings";
import type { Entry } from "@/lib/oracle/changes/diff";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { stampOf } from "@/server/execution/folders/changes";
import { renewGit } from "@/server/execution/folders/prepare";
import {
  cardHome,
  type Folder,
  foldersIn,
  identityOf,
  indexedFolderOf,
  record,
} from "@/server/execution/folders/records";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, git, lines, tryGit } from "@/server/execution/git/git";
import { commonDir, keptRef, readRefs } from "@/server/execution/git/refs";
import { editTree, listTree, submodulesOf, treeOf } from "@/server/execution/git/trees";

/** 0.1.0 wrote this last, into git's own folder for the worktree. */
const preparationSchema = z.object({ start: z.string(), conflicts: z.array(z.string()), copied: z.array(z.string()) });

/** The files that are as 0.1.0 checked them out, which was through the user's filters, as git-crypt's are. */
async function untouchedIn(path: string, admin: string, base: Map<string, Entry>): Promise<string[]> {
  const listing = await git(admin, ["ls-files", "-z", "--stage", "--debug"], { ...asUser, env: { GIT_DIR: admin } });
  const entries = listing.matchAll(/\d+ (\w+) 0\t([^\0]+)\0 +ctime: \S+\n +mtime: (\d+):(\d+)\n/g);
  return [...entries].flatMap(([, blob, file = "", seconds = "", nanoseconds = ""]) => {
    if (stampOf(path, file) === "gone" || base.get(file)?.blob !== blob) return [];
    const { mtimeNs, mode } = lstatSync(join(path, file), { bigint: true });
    const isSameMode = Boolean(mode & 0o100n) === (base.get(file)?.mode === "100755");
    return isSameMode && `${mtimeNs}` === seconds + nanoseconds.padStart(9, "0") ? file : [];
  });
}

/** Makes a worktree a repository of its own where it lies, since an outside agent may be working there. */
async function adopt(
  host: Host,
  workspace: Workspace,
  tip: string,
  card: string,
  path: string,
  admin: string,
): Promise<void> {
  const repo = workspace.gitDir;
  const [home, name] = [cardHome(host, workspace, card), basename(path)];
  if ((await foldersIn(home)).some((folder) => folder.name === name)) return;
  const { start, conflicts, copied } = preparationSchema.parse(
    JSON.parse(await readFile(join(admin, "loopboard.json"), "utf8")),
  );
  const fence = Number(name.split("-")[1]);
  const turnRef = keptRef(workspace, "turns", card, fence);
  const saved = (await readRefs(repo, [turnRef])).get(turnRef);
  const stamped = (files: string[]): Record<string, string> =>
    Object.fromEntries(files.map((file) => [file, stampOf(path, file)]));
  const base = await treeOf(repo, saved ?? start);
  const endings = await tryGit(admin, ["config", "--get-regexp", "^core\\.(autocrlf|eol)$"], {
    ...asUser,
    env: { GIT_DIR: admin },
  });
  // Its submodules were never checked out.
  const submodules = await submodulesOf(repo, base);
  const folder: Folder = {
    ...{ name, path, identity: identityOf(path) ?? "", fence, holder: "", forRole: false, state: "held" },
    ...{
      tip,
      start: saved ?? start,
      settings: lines(endings.stdout).map((row) => row.replace(" ", "=")),
      installed: [],
      conflicts,
      submodules,
      provided: stamped([...copied, ...(await untouchedIn(path, admin, await listTree(repo, base)))]),
      copied: stamped(copied),
      setUpFor: null,
      setupFailure: null,
    },
    ...{
      last: saved ?? start,
      heldPaths: [],
      asides: [],
      saved: saved ? { commit: saved, left: { folder: path, heldBack: [] } } : null,
    },
  };
  const tree = await editTree(
    repo,
    base,
    submodules.map((submodule) => ({ path: submodule.path, entry: null })),
  );
  await mkdir(home, { recursive: true });
  await indexedFolderOf(workspace, home, folder).git(["read-tree", tree]);
  await renewGit({ workspace, card, tip }, home, folder, { tree, present: [], absent: submodules });

  // The agent goes on from its own commit and index, whose objects are in the repository that it shared.
  const own = join(path, ".git");
  const head = await findCommit(admin, "HEAD", { ...asUser, env: { GIT_DIR: admin } });
  await appendFile(join(own, "objects/info/alternates"), `${join(admin, "../../objects")}\n`);
  if (existsSync(join(admin, "index"))) await copyFile(join(admin, "index"), join(own, "index"));
  const branch = join(own, (await readFile(join(own, "HEAD"), "utf8")).replace("ref: ", "").trim());
  await mkdir(join(branch, ".."), { recursive: true });
  await writeFile(branch, `${head ?? start}\n`);
  await record(home, folder);
}

/** Afterwards the repository that they shared has no entry for any of them. */
export async function adoptWorktrees(host: Host, workspace: Workspace, tip: string): Promise<void> {
  const cwd = join(host.dataDir, "worktrees", basename(workspace.branch));
  const found = await glob("*/lease-*", { cwd, onlyDirectories: true, expandDirectories: false });
  for (const place of found.filter((path) => /\/lease-\d+-[0-9a-f]{16}\/$/.test(path))) {
    const [card = "", name = ""] = place.split("/");
    const admin = join(await commonDir(workspace.userRepo ?? workspace.gitDir), "worktrees", name);
    if (!existsSync(admin)) continue;
    // Without that file it was half made, and holds nobody's work.
    if (existsSync(join(admin, "loopboard.json")))
      await adopt(host, workspace, tip, card, join(cwd, card, name), admin);
    else await removeWhole(join(cwd, card, name));
    await removeWhole(admin);
  }
}
