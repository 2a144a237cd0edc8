import unhomoglyph from "unhomoglyph";
import { owner, system } from "@/lib/core/actor";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { agentId } from "./agent";
import { type Invitation, isOpen, personId } from "./people";
import type { Context } from "./state";

/** What a name looks like, by Unicode's table of confusable characters. */
const shapeOf = (name: string): string =>
  unhomoglyph(name.normalize("NFKD").replace(/\p{Default_Ignorable_Code_Point}|\p{Cf}/gu, ""))
    .normalize("NFD")
    .replace(/\s+/g, " ")
    .trim();

/** Case is dropped before a shape is taken and never after, or Ian would look like Lan. */
const shapesOf = (name: string): [string, string] => [shapeOf(name), shapeOf(agentId(name))];

const reserved = [owner.name, system.name, "Owner", "Loopboard"];

/** People, invited people and agents share one set of names, in which none may pass for another. */
export function checkNewName(name: string, { agents, documents, now }: Context): void {
  const [shape, caseless] = shapesOf(name);
  if (!shape) refuseField("name", say("input.badName"));
  const invited = [...documents.invitation.values()].filter((invitation) => isOpen(documents, invitation, now));
  const others = [...documents.person.values(), ...invited, ...agents.values()].map((other) => other.name);
  const other = [...reserved, ...others].find((each) => {
    const shapes = shapesOf(each);
    return shapes[0] === shape || shapes[1] === caseless;
  });
  if (other === undefined) return;
  refuseField(
    "name",
    agentId(other) === agentId(name) ? say("input.nameTaken", { name }) : say("input.nameLooksLike", { other }),
  );
}

const REPEAT_MS = 60_000;

/**
 * The same invitation again within a minute is a double click or a retry. Its maker may have seen either link, so both
 * work until one is used. Any other of a name that has joined or is invited may be meant for somebody else.
 */
export function checkNewcomer({ name, role }: Pick<Invitation, "name" | "role">, context: Context): void {
  const { actor, documents, now } = context;
  const joined = documents.person.get(personId(name));
  if (joined) refuseField("name", say("access.nameHasJoined", { name: joined.name }));
  const invited = [...documents.invitation.values()].find(
    (each) => personId(each.name) === personId(name) && isOpen(documents, each, now),
  );
  if (!invited) checkNewName(name, context);
  else if (
    invited.name !== name ||
    invited.role !== role ||
    invited.invitedBy !== actor.name ||
    now - (invited.madeAt ?? 0) > REPEAT_MS
  ) {
    refuseField("name", say("access.nameIsInvited", { name: invited.name }));
  }
}
