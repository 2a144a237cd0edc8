import { z } from "zod";
import { joined, named, type Phrase, shortened } from "@/lib/messages/message";

export interface EventType<Data> {
  schema: z.ZodType<Data>;
  /** How it reads in a history. */
  describe(data: Data): Phrase;
  /** What an agent may see of it. Default: all. */
  forAgents?(data: Data): Data;
  /** It changes memory only, and is never logged. */
  transient?: true;
}

export function event<Schema extends z.ZodType>(
  schema: Schema,
  describe: (data: z.output<Schema>) => Phrase,
  more?: Pick<EventType<z.output<Schema>>, "forAgents" | "transient">,
): EventType<z.output<Schema>> {
  return { schema: schema as z.ZodType<z.output<Schema>>, describe, ...more };
}

export const nothing = z.object({});

/** A history has one line for each event. */
export const brief = (quoted: Phrase): Phrase => shortened(quoted, 300);

export const fieldNames = (names: string[]): Phrase => joined("list", names.map(named));
