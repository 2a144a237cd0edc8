"use client";

import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { CodeBlock } from "@/components/ui/code";
import { Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/model/card";

/** Where a person who has taken a card does its work. */
export function Worktree({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const { workspace } = useGoal();
  const read = useRead("worktree", { card: card.key }, { enabled: workspace !== null });
  if (!workspace) return null;
  return (
    <Section
      title={t("Your worktree")}
      description={t("Make your change in this folder, then move the card to Verifying.")}
    >
      <Loaded read={read}>
        {({ path, conflicts = [], setupFailure }) => (
          <>
            <CodeBlock text={path} copy />
            {conflicts.length > 0 && (
              <Notice tone="warn">{t("Resolve the conflicts in {files}.", { files: conflicts.join(", ") })}</Notice>
            )}
            {setupFailure !== undefined && (
              <>
                <Notice tone="warn">{t("Set-up failed in this folder. Its output ended with:")}</Notice>
                <CodeBlock text={setupFailure} />
              </>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
