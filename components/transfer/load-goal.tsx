"use client";

import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useRead } from "@/components/data/hooks";
import { liveReads } from "@/components/data/refresh";
import { Question } from "@/components/gate/question";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Loaded, Notice } from "@/components/ui/states";
import type { LoadedGoal } from "@/lib/operations/exchange";
import { requestFile } from "./request";

async function load(form: FormData): Promise<LoadedGoal> {
  const given = ["repo", "baseBranch", "key"].map((name) => [name, String(form.get(name)).trim()]);
  const query = new URLSearchParams(given.filter(([, value]) => value));
  return (await requestFile(`/goals/load?${query}`, form.get("file") as File)).json();
}

function Arrived({ loaded: { from, goal }, gate }: { loaded: LoadedGoal; gate: string }): ReactNode {
  const t = useT();
  const router = useRouter();
  const toBoard = (): void => router.push(`/goals/${goal.key}`);
  const title =
    from === goal.key
      ? t("{goal} is loaded, and paused", { goal: from })
      : t("{from} is loaded as {goal}, and paused", { from, goal: goal.key });
  return (
    <Dialog
      wide
      title={title}
      description={t("Nothing runs until you answer. The question also waits in your inbox.")}
      onClose={toBoard}
    >
      <Loaded read={useRead("getGate", { gate })}>{(asked) => <Question gate={asked} onAnswered={toBoard} />}</Loaded>
      <div className="mt-4 flex justify-end">
        <Button onClick={toBoard}>{t("Look at the board first")}</Button>
      </div>
    </Dialog>
  );
}

function LoadDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  const { refresh } = useConnection();
  const {
    data: loaded,
    mutate,
    isPending,
    error,
  } = useMutation({ mutationFn: load, onSuccess: () => refresh(...liveReads) });
  if (loaded?.gate) return <Arrived loaded={loaded} gate={loaded.gate} />;
  return (
    <FormDialog
      title={t("Load an exported goal")}
      description={t("It arrives paused, and shows you its commands before any of them runs.")}
      submit={t("Load the goal")}
      busy={isPending}
      error={error}
      onSubmit={mutate}
      onClose={onClose}
    >
      <Field label={t("The exported file")}>
        <Input required type="file" name="file" className="py-1 file:mr-3 file:font-medium file:text-accent" />
      </Field>
      <Field
        label={t("Its repository on this machine")}
        hint={t("A folder or a git URL. Leave it empty, and Loopboard makes one of its own from the file.")}
      >
        <Input mono name="repo" />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label={t("Your branch there")} hint={t("Default: the one that it followed.")}>
          <Input mono name="baseBranch" />
        </Field>
        <Field label={t("Its key here")} hint={t("Default: its own, or the next free one.")}>
          <Input mono name="key" />
        </Field>
      </div>
      {loaded && (
        <Notice tone="accent">
          <p role="status">
            {t.rich("It is here already, as {goal}, so nothing was added. To load a second copy, give it a new key.", {
              goal: (
                <Link className="underline" href={`/goals/${loaded.goal.key}`}>
                  {loaded.goal.key}
                </Link>
              ),
            })}
          </p>
        </Notice>
      )}
    </FormDialog>
  );
}

export function LoadGoal(): ReactNode {
  const t = useT();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Upload} onClick={() => setOpen(true)}>
        {t("Load an export")}
      </Button>
      {open && <LoadDialog onClose={() => setOpen(false)} />}
    </>
  );
}
