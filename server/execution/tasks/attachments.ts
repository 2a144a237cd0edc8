import { constants } from "node:fs";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isPicture, pictureEndings } from "@/lib/core/attachments";
import type { Attachment } from "@/lib/model/attachment";
import type { TaskInput } from "@/lib/tasks/tasks";
import { attachmentFile } from "@/server/base/attachments";
import type { Host } from "@/server/base/host";
import { readRecord, writeRecord } from "@/server/execution/files";
import type { Picture } from "@/server/execution/runners/common/pictures";

/** Providers bound a request's pictures and its size. Older ones are still in the folder. */
const MOST_PICTURES = 10;
const MOST_PICTURE_BYTES = 20_000_000;

/** Writes an attachment to a file. False where the server no longer has it. */
export type FetchAttachment = (sha256: string, file: string) => Promise<boolean>;

export function fromOwnDisk(host: Host, goal: string): FetchAttachment {
  return (sha256, file) =>
    copyFile(attachmentFile(host, goal, sha256), file, constants.COPYFILE_FICLONE).then(
      () => true,
      (error) => (error.code === "ENOENT" ? false : Promise.reject(error)),
    );
}

/** The pictures that a runner's session has been sent. */
interface Shown {
  session: string;
  pictures: string[];
}

export interface LaidOut {
  folder: string;
  pictures: Picture[];
  missing: string[];
  /** Call it where the turn ran to its end, so that the same session is not sent the same pictures again. */
  noteShown(session: string): Promise<void>;
}

function newestPictures(attachments: Attachment[]): (Attachment & Pick<Picture, "type">)[] {
  let room = MOST_PICTURE_BYTES;
  const fits = ({ bytes }: Attachment): boolean => {
    if (bytes > room) return false;
    room -= bytes;
    return true;
  };
  return attachments.filter(isPicture).reverse().filter(fits).slice(0, MOST_PICTURES).reverse();
}

/** Gives a turn its own copies, outside the card's folder, so that none can land or be changed for the next turn. */
export async function layOutAttachments(
  { attachments, session }: Pick<TaskInput<"turn">, "attachments" | "session">,
  { scratch, sessionDir }: { scratch: string; sessionDir: string },
  fetch: FetchAttachment,
): Promise<LaidOut> {
  const [folder, record] = [join(scratch, "attachments"), join(sessionDir, "pictures.json")];
  await mkdir(folder);
  const missing: string[] = [];
  for (const { name, sha256 } of attachments) if (!(await fetch(sha256, join(folder, name)))) missing.push(name);

  const chosen = newestPictures(attachments.filter(({ name }) => !missing.includes(name)));
  const shown = chosen.length > 0 ? await readRecord<Shown>(record) : null;
  const pictures: Picture[] = [];
  for (const [index, { name, type, sha256 }] of chosen.entries()) {
    // Codex splits a path at its commas, and goes by its ending.
    const path = join(scratch, `picture-${index + 1}.${pictureEndings[type]}`);
    const content = await readFile(join(folder, name));
    await writeFile(path, content);
    pictures.push({ name, type, path, content, seen: shown?.session === session && shown.pictures.includes(sha256) });
  }
  return {
    folder,
    pictures,
    missing,
    async noteShown(now) {
      if (chosen.length > 0) await writeRecord(record, { session: now, pictures: chosen.map(({ sha256 }) => sha256) });
    },
  };
}
