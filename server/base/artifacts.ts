import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { appendFile, open, readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Output } from "@/lib/views/retention";

/** `check` is readable by agents. The others are for people only. */
export type ArtifactKind = "check" | "private";

const ID = /^([A-Z][A-Z0-9]*)\.(check|private)\.[\w-]+$/;

/** In each goal's folder: a line for each artifact that retention took, with the day. */
export const REMOVED_LIST = "removed.txt";

export interface ArtifactRange {
  text: string;
  offset: number;
  nextOffset: number;
  size: number;
}

export function artifactId(goal: string, kind: ArtifactKind, name = randomBytes(9).toString("base64url")): string {
  return `${goal}.${kind}.${name}`;
}

export const pictureId = (goal: string, name: string): string => artifactId(goal, "check", `picture-${name}`);

/** A picture is stored as a PNG. As text, to `append` and from `read`, it is in base64. */
export const isPicture = (id: string): boolean => /^\w+\.check\.picture-[0-9a-f]{32}$/.test(id);

export function isPrivateArtifact(id: string): boolean {
  return ID.exec(id)?.[2] !== "check";
}

/** Transcripts, check output and diffs: text kept outside the event log. Writers cap and redact it. */
export class Artifacts extends EventEmitter<{ appended: [id: string] }> {
  constructor(private readonly root: string) {
    super();
  }

  append(id: string, text: string): void {
    const path = this.pathOf(id);
    mkdirSync(dirname(path), { recursive: true });
    if (isPicture(id)) {
      // Older verdicts may show it already, so it is never half written.
      writeFileSync(`${path}.new`, text, "base64");
      renameSync(`${path}.new`, path);
    } else appendFileSync(path, text);
    this.emit("appended", id);
  }

  /** Reads whole lines from a byte offset; a negative offset counts from the end. */
  async read(id: string, from: number, length: number): Promise<ArtifactRange> {
    const file = await open(this.pathOf(id)).catch(() => this.refuseMissing(id));
    try {
      const { size } = await file.stat();
      const start = from < 0 ? Math.max(0, size + from) : Math.min(from, size);
      const { buffer } = await file.read(Buffer.alloc(Math.min(length, size - start)), { position: start });
      if (isPicture(id))
        return { text: buffer.toString("base64"), offset: start, nextOffset: start + buffer.length, size };
      const first = from < 0 && start > 0 ? buffer.indexOf("\n") + 1 : 0;
      const last = (start + buffer.length < size && buffer.lastIndexOf("\n") + 1) || buffer.length;
      return { text: buffer.toString("utf8", first, last), offset: start + first, nextOffset: start + last, size };
    } finally {
      await file.close();
    }
  }

  async picture(id: string): Promise<Buffer> {
    if (!isPicture(id)) refuse("not_found", say("preview.noPicture", { id }));
    return readFile(this.pathOf(id)).catch(() => this.refuseMissing(id));
  }

  async list(goal: string): Promise<Output[]> {
    const stored: Output[] = [];
    for (const id of await readdir(join(this.root, goal)).catch(() => [])) {
      const facts = ID.test(id) && (await stat(join(this.root, goal, id)).catch(() => null));
      if (facts) stored.push({ id, bytes: facts.size, writtenAt: facts.mtimeMs });
    }
    return stored;
  }

  /** The file goes first, so that this also works on a full disk. */
  async remove(id: string, day: string): Promise<void> {
    await rm(this.pathOf(id), { force: true });
    await appendFile(this.removedListOf(id), `${id} ${day}\n`);
  }

  private async refuseMissing(id: string): Promise<never> {
    const removed = await readFile(this.removedListOf(id), "utf8").catch(() => "");
    const day = removed
      .split("\n")
      .findLast((line) => line.startsWith(`${id} `))
      ?.split(" ")[1];
    if (!day) return refuse("not_found", say("request.noOutput", { id }));
    return refuse("removed", say("request.outputRemoved", { day }));
  }

  private removedListOf(id: string): string {
    return join(dirname(this.pathOf(id)), REMOVED_LIST);
  }

  private pathOf(id: string): string {
    const goal = ID.exec(id)?.[1] ?? refuse("not_found", say("request.noOutput", { id }));
    return join(this.root, goal, id);
  }
}
