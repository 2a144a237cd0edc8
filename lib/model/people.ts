import { z } from "zod";
import { type Actor, owner, roles, system } from "@/lib/core/actor";
import { isoTime } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { agentId, agentName } from "./agent";
import type { Documents } from "./documents";
import { maybeString, seconds } from "./fields";
import type { Context } from "./state";

export const roleSchema = z.enum(roles);

export const personSchema = z.object({
  name: z.string(),
  role: roleSchema,
  invitedBy: maybeString.describe("Null for the built-in owner."),
  joinedAt: maybeString,
});
export type Person = z.output<typeof personSchema>;

/** People and agents share one set of names, since either may hold a card. */
export const personId = agentId;

const builtIn: Person = { name: owner.name, role: "owner", invitedBy: null, joinedAt: null };

export function personNamed({ person }: Documents, name: string): Person | undefined {
  return personId(name) === builtIn.name ? builtIn : person.get(personId(name));
}

export function allPeople({ person }: Documents): Person[] {
  return [builtIn, ...[...person.values()].sort((a, b) => a.name.localeCompare(b.name))];
}

/** The built-in owner is neither demoted nor removed, so there is always an owner. */
export function changeablePerson(documents: Documents, name: string): Person {
  const person = personNamed(documents, name);
  if (!person) refuse("not_found", say("input.noPerson", { name }));
  if (person === builtIn) {
    refuse("illegal_move", say("access.builtInOwner"));
  }
  return person;
}

export function refuseNameOfPerson(documents: Documents, name: string): void {
  const invited = [...documents.invitation.values()].some((each) => personId(each.name) === personId(name));
  if (invited || personNamed(documents, name)) refuseField("name", say("input.nameTaken", { name }));
}

const WEEK_SECONDS = 7 * 24 * 3600;

export const invitationInputSchema = z.strictObject({
  name: agentName.describe(
    "The name that their answers and moves carry. For someone who has joined, it is a new sign-in.",
  ),
  role: roleSchema.optional().describe("Default: member, or the role that they have."),
  ttlSeconds: seconds.default(WEEK_SECONDS).describe("How long the link lasts."),
});

export const invitationSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: roleSchema,
  invitedBy: z.string(),
  expiresAt: z.string(),
});
export type InvitationView = z.output<typeof invitationSchema>;

export interface Invitation extends InvitationView {
  /** Of the token in its link. */
  hash: string;
}

export const invitationView = ({ hash: _, ...view }: Invitation): InvitationView => view;

export const hasExpired = ({ expiresAt }: Invitation, now: number): boolean => Date.parse(expiresAt) <= now;

export function openInvitation({ invitation }: Documents, id: string | undefined, now: number): Invitation {
  const found = invitation.get(id ?? "");
  return found && !hasExpired(found, now) ? found : refuse("unauthenticated", say("access.invitationSpent"));
}

export function invitationTerms(
  { name, role, ttlSeconds }: z.output<typeof invitationInputSchema>,
  { actor, agents, documents, now }: Context,
): Omit<InvitationView, "id"> {
  if (agents.has(agentId(name)) || [owner.name, system.name].includes(agentId(name))) {
    refuseField("name", say("input.nameTaken", { name }));
  }
  const joined = personNamed(documents, name);
  if (joined && role && role !== joined.role) {
    refuseField("role", say("access.joinedAlready", { joined: joined.name }));
  }
  return {
    name: joined?.name ?? name,
    role: joined?.role ?? role ?? "member",
    invitedBy: actor.name,
    expiresAt: isoTime(now + ttlSeconds * 1000),
  };
}

export const tokenSchema = z.object({
  id: z.string(),
  person: z.string(),
  name: maybeString.describe("Null unless its origin is `named`."),
  origin: z.enum(["start", "invitation", "named"]).describe("start: from the link that a start of the server printed."),
  createdAt: z.string(),
  usedAt: maybeString.describe("Its last use, to within a day."),
  current: z.boolean().describe("This call was made with it."),
});
export type TokenView = z.output<typeof tokenSchema>;

/** What is known of a person's token, beside the row that makes it work. */
export interface PersonalToken extends Omit<TokenView, "current"> {
  hash: string;
}

export function tokenView({ hash: _, ...token }: PersonalToken, { tokenId }: Actor): TokenView {
  return { ...token, current: token.id === tokenId };
}

/** An owner sees and revokes everyone's. Newest first. */
export function tokensOpenTo({ token }: Documents, { name, role }: Actor): PersonalToken[] {
  return [...token.values()]
    .filter(({ person }) => role === "owner" || person === name)
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

const KEPT_USED = 20;
const KEPT_UNUSED = 2;

/** Each start makes a token. Those in use are counted apart, so a run of restarts signs no browser out. */
export function surplusStartTokens({ token }: Documents): PersonalToken[] {
  const ofStarts = [...token.values()]
    .filter(({ origin }) => origin === "start")
    .sort((a, b) => (b.usedAt ?? b.createdAt).localeCompare(a.usedAt ?? a.createdAt));
  return [
    ...ofStarts.filter(({ usedAt }) => usedAt).slice(KEPT_USED),
    ...ofStarts.filter(({ usedAt }) => !usedAt).slice(KEPT_UNUSED),
  ];
}
