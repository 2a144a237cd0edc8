"use client";

import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { goalStatuses } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { StateBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ListRow, Page, PageHeader } from "@/components/ui/page";
import { LoadedList } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import { ArchiveOrDelete } from "./keeping";

export function ArchivedGoals(): ReactNode {
  const read = useRead("listGoals", { archived: true, limit: limits.page });
  return (
    <Page>
      <PageHeader title={t("Archived goals")} description={t("They are out of the lists, with nothing lost.")} />
      <LoadedList read={read} empty={t("None. A stopped or finished goal is archived from its Settings.")}>
        {(goal) => (
          <ListRow
            key={goal.key}
            title={goal.objective}
            badge={<StateBadge {...goalStatuses[goal.status]} />}
            note={goal.key}
          >
            <div className="flex flex-wrap gap-2">
              <ButtonLink href={`/goals/${goal.key}`} variant="ghost">
                {t("Its board")}
              </ButtonLink>
              <UnlessViewer>
                <ArchiveOrDelete goal={goal} />
              </UnlessViewer>
            </div>
          </ListRow>
        )}
      </LoadedList>
    </Page>
  );
}
