import type { Memory } from "@/lib/memory/memory";
import type { Webhook } from "@/lib/notify/webhook";
import type { Invitation } from "@/lib/people/invitation";
import type { Person } from "@/lib/people/person";
import type { PersonalToken } from "@/lib/people/token";

/** What is stored beside the log, because it belongs to no one goal. */
export interface DocumentOf {
  webhook: Webhook;
  memory: Memory;
  person: Person;
  invitation: Invitation;
  token: PersonalToken;
}
export type DocumentKind = keyof DocumentOf;

export const documentKinds: DocumentKind[] = ["webhook", "memory", "person", "invitation", "token"];

export type Documents = { [Kind in DocumentKind]: ReadonlyMap<string, DocumentOf[Kind]> };
