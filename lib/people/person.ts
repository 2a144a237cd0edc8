import { z } from "zod";
import { agentId } from "@/lib/agent/agent";
import { owner, roles } from "@/lib/core/actor";
import type { Documents } from "@/lib/core/documents";
import { refuse, refuseField } from "@/lib/core/refusal";
import type { GoalState } from "@/lib/goal/state";
import { returnToReady } from "@/lib/lease/hold";
import type { Decision } from "@/lib/log/events";

export const roleSchema = z.enum(roles);

export const personSchema = z.object({
  name: z.string(),
  role: roleSchema,
  invitedBy: z.string().nullable().describe("Null for the built-in owner."),
  joinedAt: z.string().nullable(),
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
  if (!person) refuse("not_found", `There is no person named ${name}. List the people.`);
  if (person === builtIn) {
    refuse("illegal_move", "The built-in owner always stays an owner. To shut a browser out, revoke its token.");
  }
  return person;
}

export function refuseNameOfPerson(documents: Documents, name: string): void {
  const invited = [...documents.invitation.values()].some((each) => personId(each.name) === personId(name));
  if (invited || personNamed(documents, name)) refuseField("name", `${name} is taken. Choose another name.`);
}

/** For a person or an agent that may no longer work. A person's lease would never expire. */
export function* releaseCardsOf(state: GoalState, name: string): Decision {
  for (const card of [...state.cards.in("running")]) {
    if (card.lease?.holder !== name) continue;
    yield* returnToReady(card, "stopped", `${name} can no longer work on cards. Its work is kept.`);
  }
}
