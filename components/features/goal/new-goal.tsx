"use client";

import { FolderGit2, Info } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { FieldValues, UseFormReturn } from "react-hook-form";
import { problemOf } from "@/components/data/api";
import { Form } from "@/components/data/form";
import { byPath, pruned, saysTheSame } from "@/components/data/form-values";
import { useAll, useRead } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { faultIn, useOperation } from "@/components/data/use-form";
import { PreviewFields } from "@/components/features/preview/fields";
import { msg, t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { More } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/states";
import { hasModel } from "@/lib/core/columns";
import type { WorkspaceInput } from "@/lib/model/settings";
import type { OutputOf } from "@/lib/operations";
import {
  CheckFields,
  ConstraintsField,
  CriteriaFields,
  checksOf,
  ObjectiveField,
  QuotaFields,
  ReviewFields,
  ScopeFields,
} from "./fields";
import { LoadGoal } from "./transfer";
import { Trial } from "./trial";

interface Suggestion {
  /** Looks at the repository that the form names now. */
  look: () => void;
  /** Puts this repository in the form, and looks at it. */
  choose: (repo: string) => void;
  looking: boolean;
  looked: boolean;
  found?: OutputOf<"suggestSetup">;
  error: Error | null;
}

/** Fills the form's checks from its repository. What the person has typed is never replaced. */
function useSuggestion({ getValues, setValue }: UseFormReturn): Suggestion {
  const [asked, setAsked] = useState<WorkspaceInput>();
  const filled = useRef<FieldValues>({});
  const read = useRead("suggestSetup", { workspace: asked ?? { repo: "" } }, { enabled: !!asked, staleTime: Infinity });

  const fill = useEffectEvent(({ checks, scope, preview }: OutputOf<"suggestSetup">) => {
    const suggested = Object.fromEntries(byPath({ checks, scope, preview }));
    for (const name of Object.keys({ ...filled.current, ...suggested })) {
      if (saysTheSame(getValues(name), filled.current[name])) setValue(name, suggested[name] ?? "");
    }
    filled.current = suggested;
  });
  useEffect(() => read.data && fill(read.data), [read.data]);

  function sourceNow(): WorkspaceInput | undefined {
    const { repo, baseBranch } = getValues("workspace") ?? {};
    return repo?.trim() ? (pruned({ repo, baseBranch }) as WorkspaceInput) : undefined;
  }
  const current = saysTheSame(asked, sourceNow());
  // A draft may have named a repository already.
  const lookAtDraft = useEffectEvent(() => setAsked(sourceNow()));
  useEffect(() => lookAtDraft(), []);
  return {
    look() {
      // The person may have created the missing folder, or mended a manifest, meanwhile.
      if (current && (read.isError || read.data?.runner === null)) void read.refetch();
      setAsked(sourceNow());
    },
    choose(repo) {
      setValue("workspace.repo", repo);
      setValue("workspace.baseBranch", "");
      setAsked({ repo });
    },
    looking: read.isFetching && !read.isFetched,
    looked: current && read.isFetched,
    found: current ? read.data : undefined,
    error: current ? read.error : null,
  };
}

const loopHints = {
  build: msg("One sentence is enough. You approve its criteria and checks before work starts."),
  converge: msg("Reviewers use what is in the repository, and each problem that reproduces is fixed."),
};

/** Enter in a one-line field would create the goal before its checks were seen. */
function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  event.target.blur();
}

export function NewGoal(): ReactNode {
  const router = useRouter();
  const agents = useAll("listAgents").filter(({ scripted }) => !scripted);
  // A first goal is made before any agent is added.
  const examiner = agents.length === 0 || agents.some(hasModel);
  const form = useOperation("createGoal", {
    title: t("New goal"),
    input: (typed) => ({ preview: null, ...typed, examiner }),
    values: { criteria: [{}] },
    onSuccess: ({ key, loop }) => router.push(`/goals/${key}${loop ? "/loop" : ""}`),
  });
  const { look, choose, looking, looked, found, error } = useSuggestion(form.fields);
  const here = useRead("suggestRepository", {}).data?.repo;
  const askedForHere = useSearchParams().has("here");
  const chooseHere = useEffectEvent(choose);
  useEffect(() => {
    if (askedForHere && here) chooseHere(here);
  }, [askedForHere, here]);
  const loop: keyof typeof loopHints | undefined = form.values.loop;
  const workspace: WorkspaceInput | undefined = form.values.workspace?.repo && form.values.workspace;
  const busy = form.busy || form.write.isSuccess;

  function submit(): void {
    if (workspace && !looked) look();
    else if (!busy) form.submit();
  }
  const footer = (
    <Button type="submit" variant="primary" className="self-end" busy={busy} disabled={looking}>
      {t("Create goal")}
    </Button>
  );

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
        <Form form={{ ...form, submit }} footer={footer} onKeyDown={onKeyDown} className="flex flex-col gap-5">
          <ObjectiveField autoFocus />
          <Field
            name="loop"
            label={t("Who plans the work")}
            options={{
              "": t("I file the cards myself"),
              build: t("Build loop: from my sentence to verified work"),
              converge: t("Converge loop: review and fix until nothing is found"),
            }}
            hint={loop && t(loopHints[loop])}
          />
          <Field
            name="workspace.repo"
            label={t("Repository")}
            mono
            placeholder="~/code/shop"
            hint={about}
            error={error ? faultIn(problemOf(error)) : undefined}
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
          <Field
            name="key"
            label={t("Key")}
            mono
            placeholder={t("Default: a word of the objective")}
            hint={t("It starts each card's key, as SHOP does in SHOP-12. It cannot be changed later.")}
          />
          <ConstraintsField />
          <CriteriaFields />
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
                  <Trial workspace={workspace} checks={checksOf(form.values)} />
                  <PreviewFields />
                </div>
              </Section>
            </div>
          )}
          <More summary={workspace ? t("More: scope, files to copy, quota and review") : t("More: quota and review")}>
            {workspace && (
              <>
                <ScopeFields />
                <div className="grid gap-4 sm:grid-cols-2">
                  <Field
                    name="workspace.baseBranch"
                    label={t("Base branch")}
                    mono
                    placeholder={found?.baseBranch ?? t("The current one")}
                    onBlur={look}
                  />
                  <Field
                    name="workspace.copy"
                    list="lines"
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
        </Form>
      </LockedForViewer>
    </Page>
  );
}
