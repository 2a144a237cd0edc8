import { z } from "zod";
import { agentId, agentName } from "@/lib/agent/agent";
import { owner, system } from "@/lib/core/actor";
import type { Documents } from "@/lib/core/documents";
import { seconds } from "@/lib/core/fields";
import { refuse, refuseField } from "@/lib/core/refusal";
import { isoTime } from "@/lib/core/text";
import type { Context } from "@/lib/log/events";
import { personNamed, roleSchema } from "./person";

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

export const SPENT_INVITATION =
  "That invitation has been used, was withdrawn or has expired. Ask an owner for a new one.";

export function openInvitation({ invitation }: Documents, id: string | undefined, now: number): Invitation {
  const found = invitation.get(id ?? "");
  return found && !hasExpired(found, now) ? found : refuse("unauthenticated", SPENT_INVITATION);
}

export function invitationTerms(
  { name, role, ttlSeconds }: z.output<typeof invitationInputSchema>,
  { actor, agents, documents, now }: Context,
): Omit<InvitationView, "id"> {
  if (agents.has(agentId(name)) || [owner.name, system.name].includes(agentId(name))) {
    refuseField("name", `${name} is taken. Choose another name.`);
  }
  const joined = personNamed(documents, name);
  if (joined && role && role !== joined.role) {
    refuseField("role", `${joined.name} has joined already, with another role. Change it in the list of people.`);
  }
  return {
    name: joined?.name ?? name,
    role: joined?.role ?? role ?? "member",
    invitedBy: actor.name,
    expiresAt: isoTime(now + ttlSeconds * 1000),
  };
}
