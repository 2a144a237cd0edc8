import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import type { Documents } from "@/lib/core/documents";

export const tokenSchema = z.object({
  id: z.string(),
  person: z.string(),
  name: z.string().nullable().describe("Null unless its origin is `named`."),
  origin: z.enum(["start", "invitation", "named"]).describe("start: from the link that a start of the server printed."),
  createdAt: z.string(),
  usedAt: z.string().nullable().describe("Its last use, to within a day."),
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
