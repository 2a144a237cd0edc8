import { useMutation } from "@tanstack/react-query";
import { Download, Lock, Upload } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { toast } from "sonner";
import { send, unreachable } from "@/components/data/api";
import { FormDialog } from "@/components/data/form";
import { useRead } from "@/components/data/hooks";
import { useSubmit } from "@/components/data/use-form";
import { Question } from "@/components/features/questions/question";
import { t } from "@/components/language";
import { saveFile } from "@/components/ui/browser";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import { messageOf } from "@/lib/core/text";
import { API_ROOT } from "@/lib/operations/declare";
import type { LoadedGoal } from "@/lib/operations/exchange";

/** Not a plain link, which would save a refusal as if it were the file. */
async function download(goal: string): Promise<void> {
  const response = await send(`${API_ROOT}/goals/${goal}/archive`, "GET");
  const name = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? goal;
  saveFile(name, await response.blob().catch(unreachable));
}

export function ExportButton({ goal }: { goal: string }): ReactNode {
  const saving = useMutation({ mutationFn: download, onError: (error) => toast.error(messageOf(error)) });
  return (
    <Button icon={Download} busy={saving.isPending} onClick={() => saving.mutate(goal)}>
      {t("Export the goal")}
    </Button>
  );
}

export function ExportGoal({ goal }: { goal: string }): ReactNode {
  return (
    <Section
      title={t("Take it to another install")}
      description={t("One file with its cards, history, proof, memories and commits. Load it there from New goal.")}
      actions={<ExportButton goal={goal} />}
    >
      <Notice icon={Lock}>
        {t(
          "The file holds your private data: the code with its history, transcripts, private evidence and the hidden check. It holds none of Loopboard's tokens.",
        )}
      </Notice>
    </Section>
  );
}

/** An upload and not an action, which carries a megabyte at most. */
async function load({ file, ...query }: FieldValues): Promise<LoadedGoal> {
  return (await send(`${API_ROOT}/goals/load?${new URLSearchParams(query)}`, "POST", file)).json();
}

function Arrived({ loaded: { from, goal }, gate }: { loaded: LoadedGoal; gate: string }): ReactNode {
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

function LoadDialog(): ReactNode {
  const form = useSubmit({ draft: "load", send: load });
  const loaded = form.write.data;
  if (loaded?.gate) return <Arrived loaded={loaded} gate={loaded.gate} />;
  return (
    <FormDialog
      title={t("Load an exported goal")}
      description={t("It arrives paused, and shows you its commands before any of them runs.")}
      submit={t("Load the goal")}
      form={form}
    >
      <Field name="file" required type="file" label={t("The exported file")} />
      <Field
        name="repo"
        mono
        label={t("Its repository on this machine")}
        hint={t("A folder or a git URL. Leave it empty, and Loopboard makes one of its own from the file.")}
      />
      <div className="grid grid-cols-2 gap-4">
        <Field name="baseBranch" mono label={t("Your branch there")} hint={t("Default: the one that it followed.")} />
        <Field name="key" mono label={t("Its key here")} hint={t("Default: its own, or the next free one.")} />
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
  return (
    <DialogButton icon={Upload} label={t("Load an export")}>
      <LoadDialog />
    </DialogButton>
  );
}
