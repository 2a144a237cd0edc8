"use client";

import type { FormEvent, ReactNode } from "react";
import { toast } from "sonner";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { LockedForViewer, UnlessViewer } from "@/components/people/only";
import { useGoal } from "@/components/shell/goal-frame";
import { ExportGoal } from "@/components/transfer/export-goal";
import { Button } from "@/components/ui/button";
import { Page, Section } from "@/components/ui/page";
import type { GoalView } from "@/lib/views/goal";
import { AmendForm } from "./amend-form";
import { DeliveryForm } from "./delivery-form";
import { DraftContext, DraftError, useValues } from "./form";
import { quotaOf, quotaValues, reviewOf } from "./goal-values";
import { QuotaFields, ReviewFields } from "./quota-fields";
import { SandboxForm } from "./sandbox-form";
import { type Values, valuesOf } from "./values";

function RunningForm({ goal, stored }: { goal: string; stored: Values }): ReactNode {
  const t = useT();
  const [values, change] = useValues(stored);
  const save = useWrite("configureGoal", { inline: true, onSuccess: () => toast(t("Saved.")) });
  const untouched = Object.keys(values).every((name) => values[name] === (stored[name] ?? ""));
  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate({ goal, quota: quotaOf(values), ...reviewOf(values) });
  }
  return (
    <DraftContext value={{ values, change, error: save.error }}>
      <form id="quota" onSubmit={submit} className="flex scroll-mt-16 flex-col gap-4 rounded-lg border p-4">
        <QuotaFields />
        <ReviewFields />
        <DraftError />
        <Button type="submit" variant="primary" className="self-end" busy={save.isPending} disabled={untouched}>
          {t("Save")}
        </Button>
      </form>
    </DraftContext>
  );
}

function Quarantine({ goal: { key, quarantined } }: { goal: GoalView }): ReactNode {
  const t = useT();
  const restore = useWrite("restoreTests");
  if (quarantined.length === 0)
    return <p className="rounded-lg border px-4 py-3 text-muted">{t("No test is in quarantine.")}</p>;
  return (
    <ul className="divide-y rounded-lg border">
      {quarantined.map((test) => (
        <li key={test} className="flex items-center justify-between gap-3 px-4 py-2">
          <code className="wrap-anywhere font-mono text-xs">{test}</code>
          <Button size="sm" disabled={restore.isPending} onClick={() => restore.mutate({ goal: key, tests: [test] })}>
            {t("Restore")}
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Repository({ goal: { workspace, branch, repository } }: { goal: GoalView }): ReactNode {
  const t = useT();
  const facts = {
    [t("Source")]: workspace?.repo,
    [t("Base branch")]: workspace?.baseBranch,
    [t("Work lands on")]: branch,
    [t("That branch is in")]: repository === workspace?.repo ? null : repository,
    [t("Files copied")]: workspace?.copy.join(", "),
  };
  return (
    <dl className="grid gap-x-4 gap-y-1.5 rounded-lg border p-4 sm:grid-cols-[auto_1fr]">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <div key={label} className="contents">
              <dt className="text-muted">{label}</dt>
              <dd className="wrap-anywhere font-mono text-xs leading-5">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Settings(): ReactNode {
  const t = useT();
  const goal = useGoal();
  const stored = { ...quotaValues(goal.quota), review: goal.review, agentCommands: goal.agentCommands };
  const commands = valuesOf({ release: goal.release, deploy: goal.deploy });
  const paths = valuesOf({ sandbox: goal.sandbox });
  // Each form starts again when what it edits is changed elsewhere, so that it cannot put old values back.
  return (
    <Page>
      <Section
        title={t("The goal")}
        description={t(
          "Revision {revision}. An amendment makes the next one, and first shows you the cards that it affects.",
          { revision: goal.revision },
        )}
      >
        <LockedForViewer>
          <AmendForm key={goal.revision} goal={goal} />
        </LockedForViewer>
      </Section>
      <Section title={t("Quota and review")} description={t("These take effect at once, and make no revision.")}>
        <LockedForViewer>
          <RunningForm key={JSON.stringify(stored)} goal={goal.key} stored={stored} />
        </LockedForViewer>
      </Section>
      <Section
        title={t("Sandbox")}
        description={t("In the sandbox, agents and checks write only in their own folder, and cannot read your keys.")}
      >
        <SandboxForm key={JSON.stringify(paths)} goal={goal.key} stored={paths} />
      </Section>
      {goal.workspace && (
        <>
          <Section
            title={t("Release and deploy")}
            description={t(
              "Each runs only when you approve it, in a clean checkout of the goal's branch with nothing installed.",
            )}
          >
            <LockedForViewer>
              <DeliveryForm key={JSON.stringify(commands)} goal={goal.key} stored={commands} />
            </LockedForViewer>
          </Section>
          <Section
            title={t("Quarantined tests")}
            description={t("A test that both passed and failed on the same code neither blocks nor proves.")}
          >
            <LockedForViewer>
              <Quarantine goal={goal} />
            </LockedForViewer>
          </Section>
          <Section title={t("Repository")}>
            <Repository goal={goal} />
          </Section>
        </>
      )}
      <UnlessViewer>
        <ExportGoal goal={goal.key} />
      </UnlessViewer>
    </Page>
  );
}
