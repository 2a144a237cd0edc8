import { type Client, clientOf } from "./client";
import type { TestServer } from "./server";

type Inviter = Pick<TestServer, "url" | "owner">;

/** Invites a person and joins as them. */
export async function addPerson({ url, owner }: Inviter, name: string, role: string): Promise<Client> {
  const invitation = await owner.post("/invitations", { name, role });
  return clientOf(url, (await clientOf(url, invitation.token).post("/invitation")).token);
}

/** It changes with any write to a goal, or to what is stored beside the goals. */
export async function everythingStored(owner: Client): Promise<unknown> {
  const lists = ["goals", "agents", "people", "invitations", "tokens", "webhooks", "memories"];
  const pages = await Promise.all(lists.map((list) => owner.get(`/${list}?limit=1000`)));
  return pages.map(({ items }) => items.map((item: object) => ({ ...item, usedAt: null })));
}
