import { constants, existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, readFile, realpath, rm, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import { tryJson } from "@/lib/core/json";
import { log } from "@/server/base/log";
import { factsOf, keepNewest, markUsed, namesIn, replaceFile, xdgHome } from "@/server/execution/files";
import type { Client } from "@/server/execution/runners/common/runner";
import { allClients } from "@/server/execution/runners/registry";

const LOGIN_SYNC_MS = 1000;
const SESSIONS_KEPT = 200;
const LOGIN_BYTES = 1_000_000;

/** The files of every client but these. */
export function otherClientsFiles(own: Client[]): string[] {
  const others = allClients.filter((client) => !own.includes(client)).map((client) => client.files());
  return others.flatMap(({ folder, alsoPrivate = [], loginFolder = [] }) =>
    [folder, ...alsoPrivate].concat(loginFolder),
  );
}

/** The client may have left a link or a pipe there. Null for those, and for a file that is half written. */
async function readLogin(path: string): Promise<string | null> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  try {
    const facts = await file?.stat();
    const text = file && facts?.isFile() && facts.size <= LOGIN_BYTES ? await file.readFile("utf8") : "";
    return tryJson(text) instanceof Object ? text : null;
  } catch {
    return null;
  } finally {
    await file?.close();
  }
}

/**
 * Renewing a login voids the old one, so a renewal on either side must reach the other at once. A mount would not do:
 * clients replace the file by a rename, which needs its whole folder to be writable.
 */
function loginKeeper(theirs: string, ours: string): () => Promise<void> {
  let agreed: string | null = null;
  return async () => {
    const real = await realpath(theirs).catch(() => null);
    const user = real && (await readLogin(real));
    if (!real || !user) return;
    const renewed = user === agreed ? await readLogin(ours) : user;
    if (renewed === null || renewed === agreed) return;
    await replaceFile(user === agreed ? real : ours, renewed);
    agreed = renewed;
  };
}

async function linkEach(theirs: string, ours: string, wanted: (name: string) => boolean): Promise<void> {
  const names = (await namesIn(theirs)).filter(wanted);
  await Promise.all(names.map((name) => symlink(join(theirs, name), join(ours, name)).catch(() => {})));
}

/** A folder under `scratch` that is all links to the user's, as is the one around it. */
async function mirror(folder: string, scratch: string): Promise<string> {
  const own = join(await mkdtemp(join(scratch, "settings-")), basename(folder));
  await mkdir(own);
  await linkEach(folder, own, () => true);
  await linkEach(dirname(folder), dirname(own), (entry) => entry !== basename(folder));
  return own;
}

/** Outside the data folder, since a client keeps its conversations as they were, with any secret that a tool printed. */
export const clientSessionsRoot = (): string => join(xdgHome("STATE"), "loopboard", "clients");

/** The folder that keeps one conversation's files. The least recently used are deleted, and then start afresh. */
export async function clientSessionFolder(id: string): Promise<string> {
  const root = clientSessionsRoot();
  const folder = join(root, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await markUsed(folder);
  await keepNewest(root, SESSIONS_KEPT).catch(() => {});
  return folder;
}

export interface ClientHome {
  readable: string;
  writable: string[];
  variables: Record<string, string>;
  /** Hands back a renewed login, and deletes the copy. */
  close(): Promise<void>;
}

/** Gives a client a folder of its own under `parent`, which keeps its sessions. The user's folder stays read-only. */
export async function openClientHome(client: Client, parent: string, scratch: string): Promise<ClientHome> {
  const files = client.files();
  const { folder, settings, copied = [], logins, loginFolder, mirrored = [] } = files;
  const own = join(parent, client.id, basename(folder));
  if (factsOf(own)?.isDirectory() === false) await rm(own);
  await mkdir(own, { recursive: true, mode: 0o700 });
  const isSetting = (entry: string): boolean =>
    settings.split(" ").some((each) => (each.startsWith("*") ? entry.endsWith(each.slice(1)) : entry === each));
  const copies = [...logins, ...copied.map((path) => basename(path))];
  const discard = (names: string[]): Promise<unknown> =>
    Promise.all(names.map((entry) => rm(join(own, entry), { recursive: true, force: true })));

  // Whatever the last turn put in place of a setting is gone before this one starts.
  await discard([...(await readdir(own)).filter(isSetting), ...copies]);
  await linkEach(folder, own, isSetting);
  if (files.movesNeighbours) await linkEach(dirname(folder), dirname(own), (entry) => entry !== basename(folder));
  for (const path of copied.filter(existsSync)) await replaceFile(join(own, basename(path)), await readFile(path));

  const ofMirrors = await Promise.all(mirrored.map(async (each) => each.variables(await mirror(each.folder, scratch))));

  const keepers = logins.map((login) => loginKeeper(join(folder, login), join(own, login)));
  const oneAtATime = pLimit(1);
  const sync = (): Promise<unknown> =>
    oneAtATime(() => Promise.all(keepers.map((keep) => keep()))).catch((error) =>
      log.warn(error, "a client's login could not be kept in step"),
    );
  await sync();
  const timer = setInterval(sync, LOGIN_SYNC_MS).unref();
  return {
    readable: dirname(own),
    writable: loginFolder ? [own, loginFolder] : [own],
    variables: Object.assign(files.variables(own), ...ofMirrors),
    async close() {
      clearInterval(timer);
      await sync();
      await discard(copies);
    },
  };
}
