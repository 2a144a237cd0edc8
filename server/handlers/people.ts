import type { Actor } from "@/lib/core/actor";
import { limits } from "@/lib/core/limits";
import { isoTime } from "@/lib/core/text";
import { releaseCardsOf } from "@/lib/decisions/leases/claim";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { checkNewcomer } from "@/lib/model/names";
import {
  changeablePerson,
  type Invitation,
  invitationView,
  isOpen,
  openInvitation,
  type PersonalToken,
  personId,
  personNamed,
  tokensOpenTo,
  tokenView,
} from "@/lib/model/people";
import type { Context } from "@/lib/model/state";
import type { ReplyOf } from "@/lib/operations";
import { idOf, mintInvitation } from "@/server/auth/tokens";
import type { Batch } from "@/server/engine/batch";
import type { Call, Handlers } from "./call";

function withdraw(batch: Batch, which: (invitation: Invitation) => boolean): void {
  for (const invitation of batch.documents.invitation.values()) {
    if (which(invitation)) batch.putDocument("invitation", invitation.id, null);
  }
}

/** A link that someone made as an owner would otherwise be their way back in. */
const concerning =
  (name: string) =>
  (invitation: Invitation): boolean =>
    invitation.name === name || invitation.invitedBy === name;

export function releaseCards(batch: Batch, name: string, by: Actor): void {
  for (const state of batch.goals.awake()) batch.decide(state, by, () => releaseCardsOf(state, name));
}

type Terms = Pick<Invitation, "name" | "role" | "signIn">;

async function makeLink(
  {
    write,
    input,
    actor,
    runtime,
  }: Pick<Call<"invite">, "write" | "actor" | "runtime"> & { input: { ttlSeconds: number } },
  termsOf: (context: Context) => Terms,
): Promise<ReplyOf<"invite">> {
  const reply = await write((batch) => {
    const expiresAt = isoTime(batch.now + input.ttlSeconds * 1000);
    const terms = { ...termsOf(batch.contextFor(actor)), invitedBy: actor.name, expiresAt };
    withdraw(batch, (old) => !isOpen(batch.documents, old, batch.now));
    const { token, hash, id } = mintInvitation();
    batch.putDocument("invitation", id, { id, hash, madeAt: batch.now, ...terms });
    return { id, ...terms, token };
  });
  // Added after the write, since the reply that an Idempotency-Key stores must hold no secret.
  const link = `${runtime.publicUrl ?? runtime.url}/invitation?token=${reply.token}`;
  return reply.token ? { ...reply, link } : reply;
}

export const peopleHandlers: Handlers<
  | "invite"
  | "createSignInLink"
  | "withdrawInvitation"
  | "join"
  | "changeRole"
  | "removePerson"
  | "createToken"
  | "revokeToken"
> = {
  invite: (call) =>
    makeLink(call, (context) => {
      const { name, role } = call.input;
      checkNewcomer({ name, role }, context);
      return { name, role };
    }),

  createSignInLink: (call) =>
    makeLink(call, ({ documents }) => {
      const { name, role } = changeablePerson(documents, call.input.person, say("access.ownerHasNoLink"));
      return { name, role, signIn: true };
    }),

  withdrawInvitation: ({ write, input }) =>
    write((batch) => {
      const invitation = batch.documents.invitation.get(input.invitation);
      if (!invitation) refuse("not_found", say("access.noInvitation", { invitation: input.invitation }));
      batch.putDocument("invitation", invitation.id, null);
      return invitationView(invitation);
    }),

  join: ({ write, actor, runtime }) =>
    write((batch) => {
      const { id, name, role, invitedBy } = openInvitation(batch.documents, actor.tokenId, batch.now);
      const person = personNamed(batch.documents, name) ?? { name, role, invitedBy, joinedAt: isoTime(batch.now) };
      batch.putDocument("invitation", id, null);
      batch.putDocument("person", personId(name), person);
      return { ...person, token: runtime.tokens.issue(batch, actor, { origin: "invitation", name: null }) };
    }),

  changeRole: ({ write, actor, input: { person: name, role } }) =>
    write((batch) => {
      const before = changeablePerson(batch.documents, name);
      if (role === before.role) return before;
      const person = { ...before, role };
      batch.putDocument("person", personId(name), person);
      withdraw(batch, concerning(person.name));
      if (role === "viewer") releaseCards(batch, person.name, actor);
      return person;
    }),

  removePerson: ({ write, actor, input, runtime }) =>
    write((batch) => {
      const person = changeablePerson(batch.documents, input.person);
      batch.putDocument("person", personId(person.name), null);
      runtime.tokens.revoke(batch, { kind: "person", name: person.name });
      withdraw(batch, concerning(person.name));
      releaseCards(batch, person.name, actor);
      return person;
    }),

  createToken: ({ write, actor, input: { name }, runtime }) =>
    write((batch) => {
      if ([...batch.documents.token.values()].filter(({ person }) => person === actor.name).length >= limits.tokens) {
        refuse("too_large", say("access.tooManyTokens", { tokens: limits.tokens }));
      }
      const token = runtime.tokens.issue(batch, actor, { origin: "named", name });
      return { ...tokenView(batch.documents.token.get(idOf(token)) as PersonalToken, actor), token };
    }),

  revokeToken: ({ write, actor, input, runtime }) =>
    write((batch) => {
      const token = tokensOpenTo(batch.documents, actor).find(({ id }) => id === input.id);
      if (!token) refuse("not_found", say("access.notYourToken", { input: input.id }));
      runtime.tokens.revokeOne(batch, token);
      return tokenView(token, actor);
    }),
};
