import { toast } from "sonner";
import { t } from "@/components/language";
import { Bullets } from "@/components/ui/page";
import type { OutputOf } from "@/lib/operations";

const NAMED = 5;

/** Says what became of the cards that were redone or cancelled. */
export function announceAmendment({ revision, amended }: OutputOf<"amendGoal">): void {
  const lines = amended
    .filter(({ choice }) => choice !== "keep")
    .map(({ key, outcome }) => t("{name}: {value}", { name: key, value: outcome }));
  if (lines.length > NAMED)
    lines.push(t("And {count} more, each with the reason on its card.", { count: lines.splice(NAMED).length }));
  toast(t("The goal is now at revision {revision}.", { revision }), {
    ...(lines.length > 0 && { description: <Bullets lines={lines} className="text-muted" />, duration: 15_000 }),
  });
}
