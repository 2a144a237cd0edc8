import type { ReactNode } from "react";
import { t } from "@/components/language";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/page";
import type { CardView } from "@/lib/operations/replies";

/** One that waits for approval is shown by its question. */
export function ApprovedPlan({ card: { plan } }: { card: CardView }): ReactNode {
  if (!plan?.approvedBy) return null;
  const who = { agent: plan.agent, name: plan.approvedBy };
  return (
    <Section
      title={t("The approved plan")}
      description={
        plan.edited ? t("By {agent}. Edited and approved by {name}.", who) : t("By {agent}. Approved by {name}.", who)
      }
    >
      <div className="rounded-md border bg-sunken px-3 py-2">
        <Markdown text={plan.text} />
      </div>
    </Section>
  );
}
