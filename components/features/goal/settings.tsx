"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { Form } from "@/components/data/form";
import { saysTheSame } from "@/components/data/form-values";
import { useGoal, useWrite } from "@/components/data/hooks";
import { LockedForViewer, UnlessViewer, useMyRole } from "@/components/data/me";
import { useOperation } from "@/components/data/use-form";
import { ForgeFields, ForgeStatus } from "@/components/features/delivery/forge";
import { PreviewFields } from "@/components/features/preview/fields";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Facts, Page, Section } from "@/components/ui/page";
import { Placeholder } from "@/components/ui/states";
import { hasEnded } from "@/lib/core/columns";
import type { InputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/operations/replies";
import { AmendForm } from "./amend";
import { QuotaFields, ReviewFields } from "./fields";
import { ArchiveOrDelete, HandOver } from "./keeping";
import { Schedules } from "./schedules";
import { ExportGoal } from "./transfer";

interface ControlsProps {
  id: string;
  stored: object;
  /** What each group stands for once it is emptied. */
  blank: Partial<InputOf<"configureGoal">>;
  submit: string;
  ownersOnly?: boolean;
  children: ReactNode;
}

function ControlsForm({ id, stored, blank, submit, ownersOnly, children }: ControlsProps): ReactNode {
  const role = useMyRole();
  const base = { goal: useGoal().key, ...blank };
  const form = useOperation("configureGoal", { base, values: stored, onSuccess: () => toast(t("Saved.")) });
  const isDenied = ownersOnly && role !== "owner";
  const footer = isDenied ? (
    <p className="text-muted text-xs">{t("Only an owner can change these.")}</p>
  ) : (
    <Button
      type="submit"
      variant="primary"
      className="self-end"
      busy={form.busy}
      disabled={saysTheSame(form.values, stored)}
    >
      {submit}
    </Button>
  );
  return (
    <fieldset role="none" disabled={isDenied || role === "viewer"} className="contents">
      <Form id={id} form={form} footer={footer} className="flex scroll-mt-16 flex-col gap-4 rounded-lg border p-4">
        {children}
      </Form>
    </fieldset>
  );
}

/** It starts again, with its draft, when what it edits is changed elsewhere, so that it cannot put old values back. */
function Controls(props: ControlsProps): ReactNode {
  return <ControlsForm key={JSON.stringify(props.stored)} {...props} />;
}

function Quarantine({ goal: { key, quarantined } }: { goal: GoalView }): ReactNode {
  const restore = useWrite("restoreTests");
  if (quarantined.length === 0) return <Placeholder>{t("No test is in quarantine.")}</Placeholder>;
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
  const facts = {
    [t("Source")]: workspace?.repo,
    [t("Base branch")]: workspace?.baseBranch,
    [t("Work lands on")]: branch,
    [t("That branch is in")]: repository === workspace?.repo ? null : repository,
    [t("Files copied")]: workspace?.copy.join(", "),
  };
  return (
    <div className="rounded-lg border p-4 [&_dd]:font-mono [&_dd]:text-xs [&_dd]:leading-5">
      <Facts facts={facts} />
    </div>
  );
}

export function Settings(): ReactNode {
  const goal = useGoal();
  const { quota, review, agentCommands, planFirst, release, deploy, sandbox } = goal;
  return (
    <Page>
      <UnlessViewer>
        <HandOver goal={goal.key} />
      </UnlessViewer>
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
        <Controls
          id="quota"
          stored={{ quota, review, agentCommands, planFirst }}
          blank={{ quota: {} }}
          submit={t("Save")}
        >
          <QuotaFields />
          <ReviewFields />
        </Controls>
      </Section>
      <Schedules />
      <Section
        title={t("Sandbox")}
        description={t("In the sandbox, agents and checks write only in their own folder, and cannot read your keys.")}
      >
        <Controls ownersOnly id="sandbox" stored={{ sandbox }} blank={{ sandbox: {} }} submit={t("Save paths")}>
          <Field
            name="sandbox.write"
            list="lines"
            mono
            rows={2}
            label={t("They may also write")}
            hint={t("One path a line. A path that does not exist is made as a folder.")}
            placeholder="~/.cache/my-tool"
          />
          <Field
            name="sandbox.read"
            list="lines"
            mono
            rows={2}
            label={t("They may also read")}
            hint={t("Only for what the sandbox hides, such as a cloud's login. One path a line.")}
            placeholder="~/.aws"
          />
        </Controls>
      </Section>
      <Section
        title={t("GitHub")}
        description={t("The server looks through gh, with your login. It needs no public address.")}
      >
        <Controls
          id="github"
          stored={{ forge: { mend: true, ...goal.forge } }}
          blank={{ forge: {} }}
          submit={t("Save GitHub settings")}
        >
          <ForgeFields />
        </Controls>
        <ForgeStatus />
      </Section>
      {goal.workspace && (
        <>
          <Section
            title={t("Preview and pictures")}
            description={t("Run a card's app with one click. The server also photographs its pages for each verdict.")}
          >
            <Controls
              id="preview"
              stored={{ preview: goal.preview }}
              blank={{ preview: null }}
              submit={t("Save preview")}
            >
              <PreviewFields />
            </Controls>
          </Section>
          <Section
            title={t("Release and deploy")}
            description={t(
              "Each runs only when you approve it, in a clean checkout of the goal's branch with nothing installed.",
            )}
          >
            <Controls
              id="delivery"
              stored={{ release, deploy }}
              blank={{ release: {}, deploy: {} }}
              submit={t("Save commands")}
            >
              <Field
                name="release.command"
                mono
                rows={1}
                label={t("Release command")}
                placeholder="npm ci && npm publish"
              />
              <Field
                name="deploy.command"
                mono
                rows={1}
                label={t("Deploy command")}
                placeholder="./scripts/deploy.sh"
              />
            </Controls>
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
        <Section
          title={t("Archive or delete")}
          description={
            hasEnded(goal)
              ? t("Archiving takes it out of the lists, and can be undone. Deleting cannot.")
              : t("Stop or finish the goal first.")
          }
        >
          <ArchiveOrDelete goal={goal} />
        </Section>
      </UnlessViewer>
    </Page>
  );
}
