import { randomUUID } from "node:crypto";
import { constants, existsSync, statSync } from "node:fs";
import {
  lstat,
  mkdir,
  mkdtemp,
  open,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  symlink,
  utimes,
  writeFile,
} from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { AcpPreset } from "@/lib/model/runners";
import { log } from "@/server/base/log";
import { fromHome, xdgHome } from "./places";

export type ClientName = "claude-code" | "codex" | AcpPreset;

const LOGIN_SYNC_MS = 1000;
const SESSIONS_KEPT = 200;
const LOGIN_BYTES = 1_000_000;

interface ClientFiles {
  /** The user's folder, in which the client mixes settings, login and sessions. */
  folder: string;
  /** What else of the user's holds its login or keys. */
  alsoPrivate?: string[];
  /** Entries of the folder that the client gets as links, which it can only read. */
  settings: string;
  /** Files that it rewrites as it runs, and gets as copies that are thrown away. */
  copied?: string[];
  /** Files of the folder that it may renew. */
  logins: string[];
  /** A folder of the user's that holds only its login. */
  loginFolder?: string;
  /** The variables that make it use `own` in place of the user's folder. */
  variables(own: string): Record<string, string>;
  /** Folders of settings in which it insists on writing, each with the variables that name a stand-in. */
  mirrored?: { folder: string; variables(own: string): Record<string, string> }[];
  /** Its variable moves the folder's neighbours too, which other programs need. */
  movesNeighbours?: true;
}

function clientFiles(): Record<ClientName, ClientFiles> {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, OPENCODE_CONFIG_DIR } = process.env;
  const claudeState = join(CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  return {
    "claude-code": {
      folder: CLAUDE_CONFIG_DIR || fromHome("~/.claude"),
      alsoPrivate: [claudeState, `${claudeState}.backup`],
      settings: "settings.json CLAUDE.md rules agents commands skills hooks plugins output-styles",
      copied: [claudeState],
      logins: [".credentials.json"],
      // On macOS its login is in the keychain, under a name that follows its folder unless it is told otherwise.
      variables: (own) => ({
        CLAUDE_CONFIG_DIR: own,
        ...(process.platform === "darwin" && { CLAUDE_SECURESTORAGE_CONFIG_DIR: CLAUDE_CONFIG_DIR ?? "" }),
      }),
    },
    codex: {
      folder: CODEX_HOME || fromHome("~/.codex"),
      settings:
        "config.toml *.config.toml .env AGENTS.md AGENTS.override.md hooks.json agents rules prompts skills plugins",
      logins: ["auth.json", ".credentials.json"],
      variables: (own) => ({ CODEX_HOME: own }),
    },
    opencode: {
      folder: join(xdgHome("DATA"), "opencode"),
      alsoPrivate: [join(xdgHome("CONFIG"), "opencode")],
      settings: "",
      logins: ["auth.json", "mcp-auth.json"],
      variables: (own) => ({ XDG_DATA_HOME: dirname(own) }),
      movesNeighbours: true,
      mirrored: [
        { folder: join(xdgHome("CONFIG"), "opencode"), variables: (own) => ({ XDG_CONFIG_HOME: dirname(own) }) },
        ...(OPENCODE_CONFIG_DIR
          ? [{ folder: OPENCODE_CONFIG_DIR, variables: (own: string) => ({ OPENCODE_CONFIG_DIR: own }) }]
          : []),
      ],
    },
    gemini: {
      folder: fromHome("~/.gemini"),
      settings: "settings.json .env GEMINI.md trustedFolders.json commands extensions policies skills agents",
      logins: ["oauth_creds.json", "google_accounts.json"],
      variables: (own) => ({ GEMINI_CLI_HOME: dirname(own) }),
    },
    cursor: {
      folder: fromHome("~/.cursor"),
      settings: "mcp.json hooks.json rules commands skills",
      copied: [fromHome("~/.cursor/cli-config.json")],
      logins: [],
      loginFolder: join(xdgHome("CONFIG"), "cursor"),
      variables: (own) => ({ CURSOR_CONFIG_DIR: own, CURSOR_DATA_DIR: own }),
    },
  };
}

/** The files of every client but these. */
export function otherClientsFiles(own: ClientName[]): string[] {
  return Object.entries(clientFiles()).flatMap(([name, { folder, alsoPrivate = [], loginFolder = [] }]) =>
    own.includes(name as ClientName) ? [] : [folder, ...alsoPrivate].concat(loginFolder),
  );
}

/** The client may have left a link or a pipe there. Null for those, and for a file that is half written. */
async function readLogin(path: string): Promise<string | null> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  try {
    const facts = await file?.stat();
    const text = file && facts?.isFile() && facts.size <= LOGIN_BYTES ? await file.readFile("utf8") : "";
    return JSON.parse(text) instanceof Object ? text : null;
  } catch {
    return null;
  } finally {
    await file?.close();
  }
}

async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, content, { mode: 0o600, flag: "wx" });
  await rename(draft, path);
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
  const names = (await readdir(theirs).catch(() => [])).filter(wanted);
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
  await utimes(folder, new Date(), new Date());
  const dated = (await readdir(root)).map((name) => ({
    name,
    at: statSync(join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
  }));
  for (const { name } of dated.sort((a, b) => b.at - a.at).slice(SESSIONS_KEPT)) {
    await rm(join(root, name), { recursive: true, force: true }).catch(() => {});
  }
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
export async function openClientHome(name: ClientName, parent: string, scratch: string): Promise<ClientHome> {
  const {
    folder,
    settings,
    copied = [],
    logins,
    loginFolder,
    variables,
    mirrored = [],
    movesNeighbours,
  } = clientFiles()[name];
  const own = join(parent, name, basename(folder));
  if ((await lstat(own).catch(() => null))?.isDirectory() === false) await rm(own);
  await mkdir(own, { recursive: true, mode: 0o700 });
  const isSetting = (entry: string): boolean =>
    settings.split(" ").some((each) => (each.startsWith("*") ? entry.endsWith(each.slice(1)) : entry === each));
  const copies = [...logins, ...copied.map((path) => basename(path))];
  const discard = (names: string[]): Promise<unknown> =>
    Promise.all(names.map((entry) => rm(join(own, entry), { recursive: true, force: true })));

  // Whatever the last turn put in place of a setting is gone before this one starts.
  await discard([...(await readdir(own)).filter(isSetting), ...copies]);
  await linkEach(folder, own, isSetting);
  if (movesNeighbours) await linkEach(dirname(folder), dirname(own), (entry) => entry !== basename(folder));
  for (const path of copied.filter(existsSync)) await replaceFile(join(own, basename(path)), await readFile(path));

  const ofMirrors = await Promise.all(mirrored.map(async (each) => each.variables(await mirror(each.folder, scratch))));

  const keepers = logins.map((login) => loginKeeper(join(folder, login), join(own, login)));
  let syncing: Promise<unknown> = Promise.resolve();
  const sync = (): Promise<unknown> => {
    syncing = syncing
      .then(() => Promise.all(keepers.map((keep) => keep())))
      .catch((error) => log.warn(error, "a client's login could not be kept in step"));
    return syncing;
  };
  await sync();
  const timer = setInterval(sync, LOGIN_SYNC_MS).unref();
  return {
    readable: dirname(own),
    writable: loginFolder ? [own, loginFolder] : [own],
    variables: Object.assign(variables(own), ...ofMirrors),
    async close() {
      clearInterval(timer);
      await sync();
      await discard(copies);
    },
  };
}
