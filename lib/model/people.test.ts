import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { checkNewcomer } from "./names";
import { openInvitation } from "./people";

test("an invitation that 0.1.0 stored lets a new person join, and signs nobody in as one who has joined", () => {
  const stored = (name) => [name, { id: name, name, role: "member", invitedBy: "owner", expiresAt: "2030-01-01" }];
  const documents = {
    person: new Map([["mei", { name: "Mei", role: "member" }]]),
    invitation: new Map([stored("Mei"), stored("Noor")]),
  };
  expect(openInvitation(documents, "Noor", 0).name).toBe("Noor");
  expect(() => openInvitation(documents, "Mei", 0)).toThrow("Ask an owner");
});

test("a name with an open invitation is refused, unless that has only just been made", () => {
  const yan = { name: "Yan", role: "member", invitedBy: "owner", expiresAt: "2030-01-01", madeAt: 0 };
  const documents = { person: new Map(), invitation: new Map([["id", yan]]) };
  const inviteAt = (now) => () => checkNewcomer(yan, { actor: owner, agents: new Map(), documents, now });
  expect(inviteAt(500)).not.toThrow();
  expect(inviteAt(120_000)).toThrow("Withdraw it first");
});
