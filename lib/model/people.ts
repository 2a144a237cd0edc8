import { z } from "zod";
import { type Actor, owner, roles } from "@/lib/core/actor";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { agentId, agentName } from "./agent";
import type { Documents } from "./documents";
import { maybeString, seconds } from "./fields";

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
export function changeablePerson(documents: Documents, name: string, ifBuiltIn = say("access.builtInOwner")): Person {
  const person = personNamed(documents, name);
  if (!person) refuse("not_found", say("input.noPerson", { name }));
  if (person === builtIn) refuse("illegal_move", ifBuiltIn);
  return person;
}

const WEEK_SECONDS = 7 * 24 * 3600;

export const linkSeconds = seconds.default(WEEK_SECONDS).describe("How long the link lasts.");

export const invitationInputSchema = z.strictObject({
  name: agentName.describe("The name that their answers and moves carry. Nobody else may have it, or one like it."),
  role: roleSchema.default("member"),
  ttlSeconds: linkSeconds,
});

export const invitationSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: roleSchema,
  invitedBy: z.string(),
  expiresAt: z.string(),
  signIn: z.literal(true).optional().describe("It signs in someone who has joined, and adds nobody."),
});
export type InvitationView = z.output<typeof invitationSchema>;

export interface Invitation extends InvitationView {
  /** Of the token in its link. */
  hash: string;
  madeAt?: number;
}

export const invitationView = ({ hash: _, madeAt: __, ...view }: Invitation): InvitationView => view;

export const hasExpired = ({ expiresAt }: Invitation, now: number): boolean => Date.parse(expiresAt) <= now;

/** An invitation never stands for someone who has joined, and a sign-in link for nobody else. */
export const isOpen = (documents: Documents, invitation: Invitation, now: number): boolean =>
  !hasExpired(invitation, now) && Boolean(invitation.signIn) === Boolean(personNamed(documents, invitation.name));

export function openInvitation(documents: Documents, id: string | undefined, now: number): Invitation {
  const found = documents.invitation.get(id ?? "");
  return found && isOpen(documents, found, now) ? found : refuse("unauthenticated", say("access.invitationSpent"));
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
