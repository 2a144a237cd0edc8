import { z } from "zod";
import { isPrivateHold } from "@/lib/core/columns";
import { baseName } from "@/lib/core/paths";
import { type Message, say } from "@/lib/messages/message";
import type { Card } from "./card";

export const LARGEST_NEW_FILE = 5_000_000;

/** Why something that a turn left is not part of what lands, the weightiest first. */
const reasons = [
  "secret",
  "submodule",
  "repository",
  "filtered",
  "env",
  "copied",
  "large",
  "dependencies",
  "ignored",
  "misnamed",
  "aside",
  "more",
] as const;
export type HoldReason = (typeof reasons)[number];

export const whyHeld = (why: HoldReason): Message => say(`held.${why}`);

export const heldBackSchema = z.object({
  path: z.string().describe("From the repository's root. A folder ends in a slash."),
  why: z.enum(reasons),
  line: z.number().optional().describe("Where the secret is."),
  folder: z.string().optional().describe("The folder that keeps it."),
  worker: z.string().optional().describe("The worker that has that folder."),
  entry: z.string().optional().describe("The entry of a race whose folder that is."),
  commit: z.string().optional().describe("The commit that keeps it, in Loopboard's own repository."),
});
export type HeldBack = z.output<typeof heldBackSchema>;

export const letThroughSchema = heldBackSchema.pick({ path: true, why: true });
export type LetThrough = z.output<typeof letThroughSchema>;

/** These are likely to be part of the work, so the rest does not land until a person has seen them. */
const needsPerson = ({ why }: HeldBack): boolean => ["secret", "submodule", "repository", "filtered"].includes(why);

/** Work that failed or showed no test, with such a part missing, says nothing about its agent. */
export function lacksHeldPart(
  card: { heldBack: HeldBack[] },
  verdict: { outcome: string; wantsTest?: boolean; heldBack?: HeldBack[] },
): boolean {
  const fallsShort = verdict.outcome === "failed" || verdict.wantsTest === true;
  return fallsShort && [...(verdict.heldBack ?? []), ...card.heldBack].some(needsPerson);
}

/** Whether the path is this file, or lies in this folder. */
export const covers = (place: string, path: string): boolean =>
  place.endsWith("/") ? `${path}/`.startsWith(place) : path === place;

/** Letting a folder or a large file through says nothing about a secret in it. */
export function isLetThrough(allowed: LetThrough[], path: string, why: HoldReason): boolean {
  return (
    why !== "copied" &&
    allowed.some((item) => covers(item.path, path) && (!isPrivateHold(why) || isPrivateHold(item.why)))
  );
}

export function isEnvFile(path: string): boolean {
  const name = baseName(path);
  const isTemplate = /[._-](example|sample|template|tmpl|dist|defaults?|schema)\b|\.([cm]?[jt]s|py|md)$/i.test(name);
  return /^\.env(rc)?($|[._~-])|\.env$/i.test(name) && !isTemplate;
}

/** What a new file's name and size say against it. */
export function whyNewFileIsHeld(path: string, bytes: number): HoldReason | null {
  return isEnvFile(path) ? "env" : bytes > LARGEST_NEW_FILE ? "large" : null;
}

const NAMED = 50;

/** The list for a card: each path once, the weightiest first. */
export function shortlist(items: HeldBack[]): HeldBack[] {
  const once = [...new Map(items.map((item) => [`${item.path} ${item.folder ?? item.commit}`, item])).values()];
  const sorted = once.sort((a, b) => reasons.indexOf(a.why) - reasons.indexOf(b.why));
  const [first, rest] = [sorted.slice(0, NAMED), sorted[NAMED]];
  return rest ? [...first, { ...rest, path: "./", why: "more" }] : first;
}

/** What its turns left in their folders, and what was taken out of its commit before the checks. */
export function heldBackOf(card: Card): HeldBack[] {
  const { heldBack, commit: work, letThrough } = card.work;
  const { verdict, judgedWork } = card.proof;
  const strained = (work === judgedWork && verdict?.heldBack) || [];
  const isOpen = ({ path, why }: HeldBack): boolean => !letThrough.some((old) => old.path === path && old.why === why);
  return strained.length === 0 ? heldBack : [...strained.filter(isOpen), ...heldBack];
}
