import { clip } from "@/lib/core/text";
import type { Phrase } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Goal } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";

const localPath = /(?<![\w:/.])(?:~|file:\/\/)?(?:\/[^\s/"'`<>,;()]+){2,}\/?|(?<!\w)[A-Za-z]:\\[^\s"'`<>]+/g;

/** Text as it may be shared: with none of the card's private evidence, and no path of this machine. */
export function shareable(text: Phrase, privateTexts: readonly string[]): string {
  const withheld = privateTexts.reduce((rest, secret) => rest.replaceAll(secret, "[private]"), english(text));
  return clip(withheld, 1500).replace(localPath, "[local path]");
}

/** What is never published, beside private evidence: the hidden check, and this machine's paths. */
export function unpublished({ checks, workspace }: Goal): string[] {
  return [checks.hidden, workspace?.gitDir, workspace?.userRepo, workspace?.checkout].flatMap((text) => text || []);
}

/** Makes text fit to publish, on one line. */
export function sharerOf({ cards, goal }: GoalState): (text: Phrase) => string {
  const evidence = cards.all.flatMap((card) => card.work.privateTexts);
  const withheld = [...evidence, ...unpublished(goal)].sort((a, b) => b.length - a.length);
  return (text) => shareable(text, withheld).replace(/\s+/g, " ");
}
