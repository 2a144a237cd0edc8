import { placedAmong, plainName } from "@/lib/core/attachments";
import { limits } from "@/lib/core/limits";
import { isoTime } from "@/lib/core/text";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Attachment } from "@/lib/model/attachment";
import type { Card } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";

export const ownAttachments = ({ statement }: Card): Attachment[] => statement.attachments ?? [];

/** What a card's agent gets, oldest first: its own, and those of the card that it is a part of or about. */
export function attachmentsFor(state: GoalState, card: Card): Attachment[] {
  const above = state.cards.get(card.statement.parent ?? card.statement.role?.serves ?? "");
  const all = new Set(ownAttachments(card));
  for (const inherited of above ? attachmentsFor(state, above) : []) all.add(placedAmong([...all], inherited));
  return [...all].sort((a, b) => a.at.localeCompare(b.at));
}

export function findAttachment(among: Attachment[], { key: card }: Card, name: string): Attachment {
  return among.find((one) => one.name === name) ?? refuse("not_found", say("attachment.unknown", { card, name }));
}

/** Whether any card of the goal has a file with this content. */
export const isAttached = ({ cards }: GoalState, sha256: string): boolean =>
  cards.all.some((card) => ownAttachments(card).some((one) => one.sha256 === sha256));

function* add(card: Card, file: Attachment): Decision<Attachment> {
  const attachment = placedAmong(ownAttachments(card), file);
  if (!ownAttachments(card).includes(attachment)) yield { type: "card.attached", card: card.key, data: { attachment } };
  return attachment;
}

/** Attaching the same file again adds nothing. */
export function* attach(
  card: Card,
  file: Omit<Attachment, "by" | "at">,
  { actor, now }: Context,
): Decision<Attachment> {
  const own = ownAttachments(card);
  const attachment = { ...file, name: plainName(file.name), by: actor.name, at: isoTime(now) };
  if (own.length >= limits.attachmentsPerCard && !own.includes(placedAmong(own, attachment))) {
    refuse("too_large", say("attachment.tooMany", { card: card.key, most: limits.attachmentsPerCard }));
  }
  return yield* add(card, attachment);
}

export function* detach(card: Card, name: string): Decision {
  findAttachment(ownAttachments(card), card, name);
  yield { type: "card.detached", card: card.key, data: { attachment: { name } } };
}

/** The files that a message or an answer names. */
export function namedAttachments(card: Card | undefined, names: string[] = []): Attachment[] {
  if (!card) return names.length > 0 ? refuseField("attachments", say("attachment.needsCard")) : [];
  return [...new Set(names)].map(
    (name) =>
      ownAttachments(card).find((one) => one.name === name) ??
      refuseField("attachments", say("attachment.unknown", { card: card.key, name })),
  );
}

/** One answer goes to every card that its question holds, and so do its files. */
export function* shareAttachments(files: Attachment[], cards: Card[]): Decision {
  for (const card of cards) for (const file of files) yield* add(card, file);
}
