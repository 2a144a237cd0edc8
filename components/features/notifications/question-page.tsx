"use client";

import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { problemOf } from "@/components/data/api";
import { useRead } from "@/components/data/hooks";
import { Question } from "@/components/features/questions/question";
import { msg, t } from "@/components/language";
import { ButtonLink, Link } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { GateView } from "@/lib/operations/replies";

const titles: Record<GateView["status"], string> = {
  open: msg("This question waits for an answer"),
  answered: msg("This question has been answered"),
  withdrawn: msg("This question was withdrawn"),
  suspended: msg("This question's goal has ended"),
};

function About({ gate }: { gate: GateView }): ReactNode {
  const goal = useRead("getGoal", { goal: gate.goal }).data;
  const card = useRead("getCard", { card: gate.card ?? "" }, { enabled: gate.card !== null }).data;
  return (
    <span className="wrap-anywhere flex flex-col items-start">
      <Link href={`/goals/${gate.goal}`} className="line-clamp-2 hover:underline">
        {goal?.objective ?? gate.goal}
      </Link>
      {gate.card && (
        <Link href={`/goals/${gate.goal}?card=${gate.card}`} className="text-accent hover:underline">
          {gate.card} {card?.title}
        </Link>
      )}
    </span>
  );
}

/** Where a notification's link leads. */
export function QuestionPage({ gateKey }: { gateKey: string }): ReactNode {
  const read = useRead("getGate", { gate: gateKey });
  const toInbox = (
    <ButtonLink href="/inbox" size="sm" icon={Inbox}>
      {t("All questions")}
    </ButtonLink>
  );
  if (read.error && ["not_found", "invalid"].includes(problemOf(read.error).code)) {
    return (
      <EmptyState title={t("There is no such question")} actions={toInbox}>
        {t("Its goal may have been deleted.")}
      </EmptyState>
    );
  }
  return (
    <Loaded read={read}>
      {(gate) => (
        <Page>
          <PageHeader title={t(titles[gate.status])} description={<About gate={gate} />} actions={toInbox} />
          <div className="rounded-lg border p-4">
            <Question gate={gate} hotkeys />
          </div>
        </Page>
      )}
    </Loaded>
  );
}
