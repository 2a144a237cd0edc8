import { z } from "zod";
import { agentName } from "@/lib/model/agent";
import { line, pageFields, pageOf, pageSchema } from "@/lib/model/fields";
import {
  allPeople,
  invitationInputSchema,
  invitationSchema,
  invitationView,
  isOpen,
  linkSeconds,
  openInvitation,
  personSchema,
  roleSchema,
  tokenSchema,
  tokensOpenTo,
  tokenView,
} from "@/lib/model/people";
import { andViewers, owners, people, query, service } from "./declare";

const ofPerson = z.strictObject({ person: agentName });
const secret = z.string().describe("Shown once. Only its hash is stored.");
const newLink = invitationSchema.extend({ token: secret, link: z.string().optional().describe("It holds the token.") });

export const peopleOperations = {
  listPeople: query({
    summary: "List the people, each with their role.",
    route: "GET /people",
    callers: andViewers(people),
    input: z.strictObject(pageFields),
    output: pageSchema(personSchema),
    read: (_, page, { documents }) => pageOf(allPeople(documents), page, (person) => person),
  }),

  changeRole: service({
    summary: "Change a person's role, at once. Someone who becomes a viewer lets go of their cards.",
    route: "PATCH /people/:person",
    callers: owners,
    input: ofPerson.extend({ role: roleSchema }),
    output: personSchema,
  }),

  removePerson: service({
    summary: "Remove a person. Their tokens stop working, their cards are let go, and their history stays.",
    route: "DELETE /people/:person",
    callers: owners,
    input: ofPerson,
    output: personSchema,
  }),

  invite: service({
    summary: "Make a link that lets one new person join, once. A name that is taken is refused.",
    route: "POST /invitations",
    creates: true,
    callers: owners,
    input: invitationInputSchema,
    output: newLink,
  }),

  createSignInLink: service({
    summary: "Make a link that signs in someone who has joined, once. Whoever opens it acts as them.",
    route: "POST /people/:person/links",
    creates: true,
    callers: owners,
    input: ofPerson.extend({ ttlSeconds: linkSeconds }),
    output: newLink,
  }),

  listInvitations: query({
    summary: "List the invitations that can still be used.",
    route: "GET /invitations",
    callers: owners,
    input: z.strictObject(pageFields),
    output: pageSchema(invitationSchema),
    read(_, page, { documents, now }) {
      const open = [...documents.invitation.values()].filter((invitation) => isOpen(documents, invitation, now));
      return pageOf(open, page, invitationView);
    },
  }),

  withdrawInvitation: service({
    summary: "Withdraw an invitation.",
    route: "DELETE /invitations/:invitation",
    callers: owners,
    input: z.strictObject({ invitation: line }),
    output: invitationSchema,
  }),

  getInvitation: query({
    summary: "With an invitation's token: show it, without using it up.",
    route: "GET /invitation",
    callers: ["invitee"],
    input: z.strictObject({}),
    output: invitationSchema,
    read: (_, __, { actor, documents, now }) => invitationView(openInvitation(documents, actor.tokenId, now)),
  }),

  join: service({
    summary: "With an invitation's token: use it up, and get a token of your own.",
    route: "POST /invitation",
    creates: true,
    callers: ["invitee"],
    input: z.strictObject({}),
    output: personSchema.extend({ token: secret }),
  }),

  createToken: service({
    summary: "Make a named token for a script or another browser. It acts as you, with your role.",
    route: "POST /tokens",
    creates: true,
    callers: andViewers(people),
    input: z.strictObject({ name: line.describe("What it is for.") }),
    output: tokenSchema.extend({ token: secret }),
  }),

  listTokens: query({
    summary: "List your tokens, without their secrets. An owner sees every person's.",
    route: "GET /tokens",
    callers: andViewers(people),
    input: z.strictObject(pageFields),
    output: pageSchema(tokenSchema),
    read: (_, page, { actor, documents }) =>
      pageOf(tokensOpenTo(documents, actor), page, (token) => tokenView(token, actor)),
  }),

  revokeToken: service({
    summary: "Revoke one of your tokens, at once. An owner may revoke any person's.",
    route: "DELETE /tokens/:id",
    callers: andViewers(people),
    input: z.strictObject({ id: line }),
    output: tokenSchema,
  }),
};
