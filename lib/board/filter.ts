import { z } from "zod";
import { agentId } from "@/lib/agent/agent";
import { type Card, cardSchema } from "@/lib/card/card";
import { limits, line } from "@/lib/core/fields";
import { numeric } from "@/lib/core/page";

export const filterFields = {
  search: z.string().max(limits.line).optional().describe("Words that must all be in its key, title or body."),
  kind: cardSchema.shape.kind.optional(),
  agent: line.optional().describe("Who holds it, or else who last worked on it. The built-in owner is `owner`."),
  priority: numeric(z.number().int().min(0).max(4)).optional(),
};
export type Filter = z.output<z.ZodObject<typeof filterFields>>;

export function agentOf(card: { lease: { holder: string } | null; lastAgent: string | null }): string | null {
  return card.lease?.holder ?? card.lastAgent;
}

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

export function matching(cards: readonly Card[], { search = "", kind, agent, priority }: Filter): readonly Card[] {
  const words = folded(search).split(/\s+/).filter(Boolean);
  const hasWords = ({ key, title, body }: Card): boolean => {
    const text = folded(`${key} ${title} ${body}`);
    return words.every((word) => text.includes(word));
  };
  let found = cards;
  if (kind) found = found.filter((card) => card.kind === kind);
  if (priority !== undefined) found = found.filter((card) => card.priority === priority);
  if (agent) found = found.filter((card) => agentId(agentOf(card) ?? "") === agentId(agent));
  return words.length > 0 ? found.filter(hasWords) : found;
}
