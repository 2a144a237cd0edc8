import { existsSync, openAsBlob, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Command } from "commander";
import { shellWord } from "@/lib/core/shell";
import { isoTime, plural } from "@/lib/core/text";
import { refuseField } from "@/lib/messages/refusal";
import { API_ROOT } from "@/lib/operations/declare";
import type { LoadedGoal, LoadInput } from "@/lib/operations/exchange";
import { type ClientOptions, connect, dataDirOf, setting, withClientOptions } from "@/server/cli/client/connection";
import { refusalIn, unreachable } from "@/server/cli/client/request";
import { lines, print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";

const now = (): string => isoTime(Date.now()).slice(0, 19).replaceAll(":", "");
export const size = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** A folder, or nothing, gets a file with the usual name. No file is ever overwritten. */
export function newFile(given: string | undefined, usual: string): string {
  const path = resolve(given ?? ".");
  const isFolder = given?.endsWith("/") || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? join(path, usual) : path;
  if (existsSync(file)) refuseField("file", `${file} exists. Give another name.`);
  if (!existsSync(dirname(file))) refuseField("file", `There is no folder ${dirname(file)}. Create it first.`);
  return file;
}

export function existingFile(given: string): string {
  const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
  return isFile ? resolve(given) : refuseField("file", `There is no file ${given}. Check its name.`);
}

/** A call whose body or reply is a file. */
export async function transfer(
  options: ClientOptions,
  path: string,
  replyType: string,
  body?: Blob,
): Promise<Response> {
  const { url, token } = connect(options);
  const init = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` }, body };
  const response = await fetch(url + API_ROOT + path, init).catch((error) => {
    throw unreachable(url, error.cause ?? error);
  });
  const type = response.headers.get("content-type") ?? "";
  if (response.ok && type.startsWith(replyType)) return response;
  throw refusalIn(url, response.status, type, await response.text());
}

async function backup(given: string | undefined, options: ClientOptions): Promise<void> {
  const file = newFile(given, `loopboard-backup-${now()}.tar.gz`);
  const { backUp } = await import("@/server/portability/backup/backup");
  const made = await backUp(dataDirOf(options), file, setting("LOOPBOARD_DATABASE_URL") !== undefined);
  print(made, options, ({ bytes, database }) =>
    lines(
      `Saved ${file} (${size(bytes)}). It holds private data, so keep it to yourself.`,
      database === "postgresql" &&
        'It has the files only. The log is in PostgreSQL: run pg_dump "$LOOPBOARD_DATABASE_URL" before each backup.',
    ),
  );
}

async function restore(given: string, options: ClientOptions & { stop?: boolean }): Promise<void> {
  const file = existingFile(given);
  const restoring = await import("@/server/portability/backup/restore");
  const restored = await restoring.restore(file, dataDirOf(options), { stop: options.stop ?? false });
  print(restored, options, ({ dataDir, madeAt, database, replaced, stopped }) =>
    lines(
      stopped && `Stopped the server at ${stopped}.`,
      `Restored the backup of ${madeAt} into ${dataDir}.`,
      replaced && `What was there is kept in ${replaced}.`,
      database === "postgresql" && "It has the files only. Load your pg_dump into PostgreSQL before you start.",
      `Start it with: loopboard serve --data ${shellWord(dataDir)}`,
    ),
  );
}

async function exportGoal(goal: string, given: string | undefined, options: ClientOptions): Promise<void> {
  const file = newFile(given, `${goal.toUpperCase().replace(/\W/g, "")}-${now()}.loopboard.tar.gz`);
  const [{ save }, { Readable }] = [await import("@/server/portability/archive"), await import("node:stream")];
  const { body } = await transfer(options, `/goals/${encodeURIComponent(goal)}/archive`, "application/gzip");
  await save(Readable.fromWeb(body as never), file);
  const holds = "It holds the goal's code, transcripts, hidden check and private evidence.";
  print({ file, bytes: statSync(file).size }, options, ({ bytes }) => `Saved ${file} (${size(bytes)}). ${holds}`);
}

async function savePicture(id: string, given: string | undefined, options: ClientOptions): Promise<void> {
  const file = newFile(given, `${id.replace(/[^\w.-]/g, "")}.png`);
  const reply = await transfer(options, `/pictures/${encodeURIComponent(id)}`, "image/png");
  writeFileSync(file, Buffer.from(await reply.arrayBuffer()));
  print({ file }, options, () => `Saved ${file}.`);
}

async function loadGoal(given: string, options: ClientOptions & LoadInput): Promise<void> {
  const file = existingFile(given);
  const { key, baseBranch } = options;
  // The server would look for a relative path in its own folder.
  const repo = options.repo && existsSync(options.repo) ? resolve(options.repo) : options.repo;
  const query = Object.entries({ repo, baseBranch, key }).filter((field): field is [string, string] => !!field[1]);
  const path = `/goals/load?${new URLSearchParams(query)}`;
  const loaded: LoadedGoal = await (await transfer(options, path, "application/json", await openAsBlob(file))).json();
  print(loaded, options, ({ added, from, goal, gate }) =>
    added
      ? lines(
          `Loaded ${from}${goal.key === from ? "" : ` as ${goal.key}`}, paused.`,
          goal.repository && `Its branch is ${goal.branch}, in ${goal.repository}.`,
          `Read its commands with \`loopboard gates\`, then resume it with \`loopboard answer ${gate} resume\`.`,
        )
      : `It is here already, as ${goal.key}, so nothing was added. To load a second copy, give a new --key.`,
  );
}

const withDataOptions = (command: Command): Command =>
  command
    .option("--data <folder>", "The data folder, if it is not the usual one.")
    .option("--json", "Print the reply, or the refusal, as JSON.");

export const dataCommands = (): Command[] => [
  withDataOptions(new Command("backup"))
    .description("Save the whole install to one file. The server may be running.")
    .argument("[file]", "A new file, or a folder for one. Default: this folder.")
    .addHelpText("after", examplesHelp(["backup", "backup /mnt/backups"]))
    .action(backup),
  withDataOptions(new Command("restore"))
    .description("Check a backup, and put it in the data folder. What it replaces is kept.")
    .argument("<file>")
    .option("--stop", "Stop the server that is using the folder, once the backup has been checked.")
    .addHelpText("after", examplesHelp(["restore backup.tar.gz --data ~/restored", "restore backup.tar.gz --stop"]))
    .action(restore),
  withClientOptions(new Command("export-goal"))
    .description("Save a goal whole: its log, output, memories and commits.")
    .argument("<goal>")
    .argument("[file]", "A new file, or a folder for one. Default: this folder.")
    .addHelpText("after", examplesHelp(["export-goal CART cart.tar.gz"]))
    .action(exportGoal),
  withClientOptions(new Command("save-picture"))
    .description("Save one of a verdict's pictures as a PNG. `loopboard card` lists their ids.")
    .argument("<id>")
    .argument("[file]", "A new file, or a folder for one. Default: this folder.")
    .action(savePicture),
  withClientOptions(new Command("load-goal"))
    .description("Add the goal of an export. It arrives paused, and runs nothing until you resume it.")
    .argument("<file>")
    .option("--repo <text>", "Its repository on the server's machine. Default: one that is made from the file.")
    .option("--base-branch <text>", "Your branch there. Default: the one that the goal followed.")
    .option("--key <text>", "Default: its own, or the next free one.")
    .addHelpText("after", examplesHelp(["load-goal cart.tar.gz --repo ~/code/cart"]))
    .action(loadGoal),
];

async function move(options: ClientOptions): Promise<void> {
  const { readSettings } = await import("@/server/base/settings");
  const { moveToPostgres } = await import("@/server/store/move");
  const url =
    readSettings().LOOPBOARD_DATABASE_URL ?? refuseField("LOOPBOARD_DATABASE_URL", "Set it to an empty database.");
  const dataDir = dataDirOf(options);
  const moved = await moveToPostgres(dataDir, url);
  console.log(`Moved ${plural(moved.Event, "event")}, ${plural(moved.Agent, "agent")} and all else to PostgreSQL.`);
  console.log(
    `Start Loopboard with LOOPBOARD_DATABASE_URL set. It still keeps cards' folders and output in ${dataDir}.`,
  );
}

export const moveCommand = new Command("move-to-postgres")
  .description("Move a stopped install into the empty database at LOOPBOARD_DATABASE_URL.")
  .option("--data <folder>", "Its data folder, if it is not the usual one.")
  .action(move);
