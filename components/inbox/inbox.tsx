"use client";

import { Inbox as InboxIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Button, ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { limits } from "@/lib/model/fields";
import { Entry } from "./entry";
import { OpenQuestions } from "./open-questions";

const STEP = 20;

function Questions({ status, empty }: { status: "open" | "answered"; empty: ReactNode }): ReactNode {
  const t = useT();
  const [limit, setLimit] = useState(STEP);
  return (
    <Loaded read={useRead("listGates", { status, limit }, { keepPrevious: true })}>
      {({ items, nextCursor }) =>
        items.length === 0 ? (
          empty
        ) : (
          <div className="flex flex-col gap-4">
            {status === "open" ? (
              <OpenQuestions gates={items} />
            ) : (
              <ul aria-label={t("Answered questions")} className="flex flex-col gap-4">
                {items.map((gate) => (
                  <Entry key={gate.key} gate={gate} />
                ))}
              </ul>
            )}
            {nextCursor && limit < limits.page && (
              <Button className="self-center" onClick={() => setLimit(limit + STEP)}>
                {t("Show more")}
              </Button>
            )}
          </div>
        )
      }
    </Loaded>
  );
}

export function Inbox(): ReactNode {
  const t = useT();
  return (
    <Page>
      <PageHeader
        title={t("Inbox")}
        description={t("Questions from every goal, oldest first. Other work goes on meanwhile.")}
      />
      <Questions
        status="open"
        empty={
          <EmptyState
            icon={InboxIcon}
            title={t("Nothing needs you")}
            actions={<ButtonLink href="/notifications">{t("Be told when something does")}</ButtonLink>}
          >
            {t("When an agent or a check needs a person's judgment, the question waits here.")}
          </EmptyState>
        }
      />
      <Disclosure summary={t("Answered questions")}>
        <Questions status="answered" empty={<p className="text-faint">{t("No question has been answered yet.")}</p>} />
      </Disclosure>
    </Page>
  );
}
