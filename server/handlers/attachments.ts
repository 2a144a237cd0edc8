import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { mkdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Actor } from "@/lib/core/actor";
import { system } from "@/lib/core/actor";
import { isPicture, LARGEST_UNSCALED_PICTURE, pictureTypeOf } from "@/lib/core/attachments";
import { goalKeyOf } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import type { Redact } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import { attach, attachmentsFor, findAttachment, isAttached, ownAttachments } from "@/lib/decisions/cards/attachments";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Attachment } from "@/lib/model/attachment";
import { findCard, goalOf } from "@/lib/model/state";
import { attachmentTransfers } from "@/lib/operations/attachments";
import { type AttachmentView, attachmentView } from "@/lib/views/attachment";
import { confirmCaller } from "@/server/auth/sessions";
import { attachmentFile } from "@/server/base/attachments";
import { streamBody } from "@/server/base/body";
import { keyedQueue } from "@/server/execution/async";
import type { Runtime } from "@/server/jobs/runtime";
import type { Handlers } from "./call";

/** Cards of one goal share a file with the same content, so none is deleted while another card is gaining it. */
const changingFiles = keyedQueue();

/** A text loses its secrets, as a message does. Any other file is kept byte for byte. */
function inspect(given: Buffer, redact: Redact): Pick<Attachment, "type" | "redacted"> & { content: Buffer } {
  const picture = pictureTypeOf(given);
  if (picture || !isUtf8(given) || given.includes(0))
    return { content: given, type: picture ?? "application/octet-stream", redacted: false };
  const content = Buffer.from(redact(given.toString()));
  return { content, type: "text/plain", redacted: !content.equals(given) };
}

/** It is on the disk before the log names it. */
async function store(file: string, content: Buffer): Promise<void> {
  const draft = `${file}.new`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function removeUnlessAttached({ engine, host }: Runtime, goal: string, sha256: string): Promise<void> {
  const isKept = await engine.inspect(goal, (state) => isAttached(state, sha256)).catch(() => null);
  const isGone = isKept === null && (await engine.read(system, (_, { documents }) => documents.deletion.has(goal)));
  if (isKept !== false && !isGone) return;
  const file = attachmentFile(host, goal, sha256);
  await rm(file, { force: true });
  if (isGone) await rmdir(dirname(file)).catch(() => {});
}

export async function attachFile(
  runtime: Runtime,
  actor: Actor,
  { card: key, filename }: { card: string; filename: string },
  request: IncomingMessage,
): Promise<AttachmentView> {
  const { engine, host, tokens } = runtime;
  const goal = await engine.inspectCard(key, (card) => card.goal);
  const refuseLarge = (): never =>
    refuse("too_large", say("attachment.tooLarge", { megabytes: limits.attachmentBytes / 1e6 }));
  const given = await buffer(streamBody(request, limits.attachmentBytes, refuseLarge)).catch((error) => {
    if (error.code === "ECONNRESET") refuseField("body", say("request.cutShort"));
    throw error;
  });
  if (given.length === 0) refuseField("body", say("attachment.empty"));
  const { content, ...kind } = inspect(given, host.redact);
  const file = { name: host.redact(filename), ...kind, bytes: content.length, sha256: hash("sha256", content) };
  return changingFiles(goal, async () => {
    await store(attachmentFile(host, goal, file.sha256), content);
    try {
      return await engine.write((batch) => {
        confirmCaller(tokens, attachmentTransfers.attach, actor, batch);
        const state = goalOf(batch.goals, { card: key });
        const attachment = batch.decide(state, actor, (context) => attach(findCard(state, key), file, context));
        return attachmentView(key, attachment);
      });
    } catch (error) {
      await removeUnlessAttached(runtime, goal, file.sha256);
      throw error;
    }
  });
}

export async function attachmentOf(
  { engine, host }: Runtime,
  { card: key, name }: { card: string; name: string },
): Promise<{ attachment: AttachmentView; content: Buffer }> {
  const found = await engine.inspectCard(key, (card, state) => findAttachment(attachmentsFor(state, card), card, name));
  const content = await readFile(attachmentFile(host, goalKeyOf(key), found.sha256)).catch((error) => {
    if (error.code === "ENOENT") refuse("not_found", say("attachment.missing", { name }));
    throw error;
  });
  return { attachment: attachmentView(key, found), content };
}

export const attachmentHandlers: Handlers<"readAttachment" | "detach"> = {
  async readAttachment({ runtime, input }) {
    const { attachment, content } = await attachmentOf(runtime, input);
    const text = attachment.type === "text/plain" ? content.toString() : null;
    const isShown = isPicture(attachment) && content.length <= LARGEST_UNSCALED_PICTURE;
    return {
      ...attachment,
      text: text && clip(text, limits.text),
      cut: text !== null && text.length > limits.text,
      picture: isShown ? content.toString("base64") : null,
    };
  },

  detach({ runtime, input, asDeclared }) {
    const goal = goalKeyOf(input.card);
    return changingFiles(goal, async () => {
      const before = await runtime.engine.inspectCard(input.card, ownAttachments);
      const card = await asDeclared();
      const removed = before.find(({ name }) => name === input.name);
      if (removed) await removeUnlessAttached(runtime, goal, removed.sha256);
      return card;
    });
  },
};
