"use client";

import { FolderGit2, Info } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { type FormEvent, type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { msg, useT } from "@/components/language";
import { LockedForViewer } from "@/components/people/only";
import { LoadGoal } from "@/components/transfer/load-goal";
import { Button } from "@/components/ui/button";
import { More } from "@/components/ui/more";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { FormError, Notice } from "@/components/ui/states";
import { CheckFields } from "./check-fields";
import { ChoiceField, DraftContext, DraftError, TextField, useValues } from "./form";
import { type CriterionRow, checksOf, criteriaOf, quotaOf, reviewOf, scopeOf, workspaceOf } from "./goal-values";
import { QuotaFields, ReviewFields } from "./quota-fields";
import { ConstraintsField, CriteriaFields, ObjectiveField, ScopeFields } from "./terms-fields";
import { Trial } from "./trial";
import { useSuggestion } from "./use-suggestion";
import { defined, itemsOf, type Values } from "./values";

const loopHints = {
  build: msg("One sentence is enough. You approve its criteria and checks before work starts."),
  converge: msg("Reviewers use what is in the repository, and each problem that reproduces is fixed."),
};

/** Enter in a one-line field would create the goal before its checks were seen. */
function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  if (event.metaKey || event.ctrlKey) event.currentTarget.requestSubmit();
  else if (event.target instanceof HTMLInputElement) event.target.blur();
  else return;
  event.preventDefault();
}

export function NewGoal(): ReactNode {
  const t = useT();
  const router = useRouter();
  const [values, change] = useValues({});
  const [criteria, setCriteria] = useState<CriterionRow[]>([{ row: 0, text: "" }]);
  const create = useWrite("createGoal", {
    inline: true,
    onSuccess: ({ key, loop }) => router.push(`/goals/${key}${loop ? "/loop" : ""}`),
  });
  const trial = useWrite("tryChecks", { inline: true });
  const { look, choose, looking, looked, found, error } = useSuggestion(values, change);
  const here = useRead("suggestRepository", {}).data?.repo;
  const askedForHere = useSearchParams().has("here");
  const chooseHere = useEffectEvent(choose);
  useEffect(() => {
    if (askedForHere && here) chooseHere(here);
  }, [askedForHere, here]);
  const workspace = workspaceOf(values);
  const loop = values.loop === "build" || values.loop === "converge" ? values.loop : undefined;
  const busy = create.isPending || create.isSuccess;

  function edit(changes: Values): void {
    if (create.isError) create.reset();
    change(changes);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (busy) return;
    if (workspace && !looked) {
      look();
      return;
    }
    create.mutate(
      defined({
        objective: values.objective ?? "",
        loop,
        constraints: itemsOf(values.constraints),
        criteria: criteriaOf(criteria),
        quota: quotaOf(values),
        ...reviewOf(values),
        ...(workspace && { workspace, checks: checksOf(values), scope: scopeOf(values) }),
      }),
    );
  }

  let about = t("A folder on this machine, or a git URL. Without one, you accept each card yourself.");
  if (loop === "converge") about = t("A folder on this machine, or a git URL.");
  if (loop === "build")
    about = t("A folder on this machine, or a git URL. Without one, it starts in a new, empty folder.");
  if (looking) about = t("Looking at the repository…");
  if (found)
    about = t("Work starts from {base} and lands on a branch of its own.", {
      base: found.baseBranch ?? t("the folder as it is"),
    });

  return (
    <Page>
      <LockedForViewer>
        <PageHeader
          title={t("New goal")}
          actions={<LoadGoal />}
          description={t("Say what you want, and how the server can tell that it is done.")}
        />
        <DraftContext value={{ values, change: edit, error: create.error ?? error }}>
          <form onSubmit={submit} onKeyDown={onKeyDown} className="flex flex-col gap-5">
            <ObjectiveField autoFocus />
            <ChoiceField
              name="loop"
              label={t("Who plans the work")}
              options={{
                "": t("I file the cards myself"),
                build: t("Build loop: from my sentence to verified work"),
                converge: t("Converge loop: review and fix until nothing is found"),
              }}
              hint={loop && t(loopHints[loop])}
            />
            <TextField
              name="workspace.repo"
              label={t("Repository")}
              mono
              placeholder="~/code/shop"
              hint={about}
              onBlur={look}
            />
            {here && !workspace && (
              <Button size="sm" icon={FolderGit2} className="-mt-2 max-w-full self-start" onClick={() => choose(here)}>
                <span className="truncate">
                  {t.rich("Use {folder}, where Loopboard was started", {
                    folder: <span className="font-mono">{here}</span>,
                  })}
                </span>
              </Button>
            )}
            <ConstraintsField />
            <CriteriaFields rows={criteria} onChange={setCriteria} />
            {workspace && (
              <div className="border-y py-5">
                <Section
                  title={t("Checks")}
                  description={
                    found?.runner
                      ? t("Only these commands count as proof. Suggested for {runner}.", { runner: found.runner })
                      : t("Only these commands count as proof.")
                  }
                >
                  <div className="mt-1 flex flex-col gap-4">
                    {found?.notes.map((note) => (
                      <Notice key={note} icon={Info}>
                        {note}
                      </Notice>
                    ))}
                    <CheckFields />
                    <Trial trial={trial} input={{ workspace, checks: checksOf(values) }} />
                    <FormError error={trial.error} />
                  </div>
                </Section>
              </div>
            )}
            <More summary={workspace ? t("More: scope, files to copy, quota and review") : t("More: quota and review")}>
              {workspace && (
                <>
                  <ScopeFields />
                  <div className="grid gap-4 sm:grid-cols-2">
                    <TextField
                      name="workspace.baseBranch"
                      label={t("Base branch")}
                      mono
                      placeholder={found?.baseBranch ?? t("The current one")}
                      onBlur={look}
                    />
                    <TextField
                      name="workspace.copy"
                      label={t("Files to copy")}
                      mono
                      rows={1}
                      hint={t("Ignored files that checks need, such as .env. Never committed.")}
                    />
                  </div>
                </>
              )}
              <QuotaFields />
              <ReviewFields />
            </More>
            <DraftError focus={create.isError} />
            <Button type="submit" variant="primary" className="self-end" busy={busy} disabled={looking}>
              {t("Create goal")}
            </Button>
          </form>
        </DraftContext>
      </LockedForViewer>
    </Page>
  );
}
