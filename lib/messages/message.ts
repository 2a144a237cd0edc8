import { clip, isoTime } from "@/lib/core/text";
import type { en } from "@/locales/en";

export type MessageId = keyof typeof en;

export type Parameter = string | number | Message | Phrase[];

/** A sentence of the server's, as data. It gets its words at the edge, in its reader's language. */
export interface Message {
  id: MessageId;
  params?: Record<string, Parameter>;
}

/** A string is shown as it is: a person, an agent or a program wrote it, or 0.1.0 stored it. */
export type Phrase = Message | string;

/** A value once each of its messages has its words. */
export type Rendered<Value> = Value extends Message
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Rendered<Value[Key]> }
    : Value;

type Name<Text> = Text extends `${string}${" " | "'" | '"'}${string}` ? never : Text;

type NamesIn<Template> = Template extends `${string}{${infer Inner}}${infer Rest}`
  ? Name<Inner extends `${infer First},${string}` ? First : Inner> | NamesIn<Rest>
  : never;

type ParametersOf<Id extends MessageId> = [NamesIn<(typeof en)[Id]>] extends [never]
  ? []
  : [Record<NamesIn<(typeof en)[Id]>, Parameter>];

export function say<Id extends MessageId>(id: Id, ...[params]: ParametersOf<Id>): Message {
  return params ? { id, params } : { id };
}

export const isSaying = (phrase: Phrase | null, id: MessageId): boolean =>
  typeof phrase === "object" && phrase?.id === id;

type After<Prefix extends string, Id = MessageId> = Id extends `${Prefix}.${infer Name}` ? Name : never;

/** A value of an enum, inside a sentence. */
export const word = (value: After<"word">): Message => ({ id: `word.${value}` });

/** The same for a name from an open list, such as a row's or a lens's. One that no catalog has is shown as it is. */
export const named = (name: string): Message => say("text.name", { name });

/** People read it in their own time zone, and programs in ISO form. */
export const moment = (at: number | string): Message =>
  say("text.time", { at: typeof at === "string" ? at : isoTime(at) });

type Part = Phrase | false | null | undefined;

/** Puts phrases in a row, with what the reader's language sets between them. Empty ones are left out. */
export function joined(by: After<"join">, parts: readonly Part[]): Phrase {
  const kept = parts.filter((part): part is Phrase => Boolean(part));
  return kept.length > 1 ? { id: `join.${by}`, params: { parts: kept } } : (kept[0] ?? "");
}

export const sentences = (...parts: Part[]): Phrase => joined("sentences", parts);
export const lines = (...parts: Part[]): Phrase => joined("lines", parts);
export const paragraphs = (...parts: Part[]): Phrase => joined("paragraphs", parts);

export function listed(names: readonly string[], most = 5): Phrase {
  const first = names.slice(0, most).join(", ");
  return names.length > most ? say("text.andMore", { first, count: names.length - most }) : first;
}

/** Bounds each text that a phrase quotes. The server's own words are never cut. */
export function shortened(phrase: Phrase, length: number, cut = clip): Phrase {
  if (typeof phrase === "string") return cut(phrase, length);
  const shorten = (value: Parameter): Parameter =>
    typeof value === "number"
      ? value
      : Array.isArray(value)
        ? value.map((part) => shortened(part, length, cut))
        : shortened(value, length, cut);
  const params = Object.entries(phrase.params ?? {}).map(([name, value]) => [name, shorten(value)]);
  return phrase.params ? { id: phrase.id, params: Object.fromEntries(params) } : phrase;
}

export const labelled = (label: Phrase, text: Phrase): Message => say("text.labelled", { label, text });
export const bulleted = (items: readonly Phrase[]): Phrase => lines(...items.map((text) => say("text.item", { text })));

export const asSentence = (text: Phrase): Message => say("text.sentence", { text });
