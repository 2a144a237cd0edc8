import { existsSync } from "node:fs";
import { mkdtemp, realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { isoTime } from "@/lib/core/text";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { movedMark } from "@/server/base/data-folder";
import { asDraft, copyLive, type Link, pack, save } from "@/server/portability/archive";
import { type BackupManifest, backupFormat, DATABASE, keptFolders, restoredFrom } from "./format";

export interface Backup {
  file: string;
  bytes: number;
  database: BackupManifest["database"];
}

/** One read transaction on a connection of its own: it sees whole commits, and holds up no write. */
function copyDatabase(from: string, to: string): void {
  const connection = new Sqlite(from, { timeout: 5000 });
  try {
    connection.prepare("VACUUM INTO ?").run([to]);
  } finally {
    connection.close();
  }
}

/** The database goes first. Files are written before the events that name them, so the copy has all that its log names. */
export async function backUp(folder: string, file: string, onPostgres: boolean): Promise<Backup> {
  const database = onPostgres || existsSync(movedMark(folder)) ? "postgresql" : "sqlite";
  if (!existsSync(database === "sqlite" ? join(folder, DATABASE) : folder)) {
    refuse(
      "not_found",
      `There is no Loopboard data in ${folder}. Name the data folder with --data. On PostgreSQL, set LOOPBOARD_DATABASE_URL.`,
    );
  }
  const dataDir = await realpath(folder);
  const beside = await realpath(dirname(file));
  if (keptFolders.some((kept) => `${beside}/`.startsWith(join(dataDir, kept, "/")))) {
    refuseField("file", "The backup would hold itself. Put it outside the data folder.");
  }
  const staging = await mkdtemp(join(beside, ".loopboard-backup-"));
  const discard = asDraft(staging);
  try {
    const madeAt = isoTime(Date.now());
    const pointsInto = (await restoredFrom(dataDir)) ?? dataDir;
    if (database === "sqlite") copyDatabase(join(dataDir, DATABASE), join(staging, DATABASE));
    let links: Link[] = [];
    for (const kept of keptFolders) links = links.concat(await copyLive(dataDir, staging, kept));
    await save(await pack(backupFormat, staging, { madeAt, dataDir: pointsInto, database, links }), file);
    return { file, bytes: (await stat(file)).size, database };
  } finally {
    discard();
  }
}
