import { Archive, ArchiveRestore, Bot, Trash2, TriangleAlert } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { OperationDialog } from "@/components/data/form";
import { useAll, useRead, useWrite } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton, useClose } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Bullets, Section } from "@/components/ui/page";
import { FormError, Loaded, Notice } from "@/components/ui/states";
import { hasEnded } from "@/lib/core/columns";
import type { OutputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/operations/replies";
import { ExportButton } from "./transfer";

/** Shown only while some card or role is out of reach of the agents here. */
export function HandOver({ goal }: { goal: string }): ReactNode {
  const changes = useRead("previewHandOver", { goal }).data?.changes ?? [];
  const agents = useAll("listAgents").filter(({ scripted }) => !scripted);
  if (changes.length === 0) return null;
  const options = { "": t("Whichever agent is free"), ...Object.fromEntries(agents.map(({ name }) => [name, name])) };
  return (
    <Section
      title={t("Hand it to your agents")}
      description={t("Some of its cards or roles wait for an agent that this install does not have.")}
      actions={
        <DialogButton icon={Bot} label={t("Hand over")}>
          <OperationDialog
            operation="handOver"
            base={{ goal }}
            title={t("Hand it to your agents")}
            submit={t("Hand over")}
          >
            <Bullets lines={changes} className="text-muted" />
            <Field
              name="agent"
              label={t("Hand it to")}
              options={options}
              hint={t(
                "One agent that you choose gets every open card, whatever it needs, and every role that names another.",
              )}
            />
          </OperationDialog>
        </DialogButton>
      }
    >
      {null}
    </Section>
  );
}

function Loss({ onlyCopies, also, kept }: OutputOf<"previewDeletion">): ReactNode {
  return (
    <>
      {onlyCopies.length > 0 && (
        <Notice tone="warn" icon={TriangleAlert}>
          <p className="mb-1 font-medium">{t("This may be the only copy of:")}</p>
          <Bullets lines={onlyCopies} />
        </Notice>
      )}
      <Bullets lines={[...also, ...kept]} className="text-muted empty:hidden" />
    </>
  );
}

function DeleteDialog({ goal }: { goal: string }): ReactNode {
  const router = useRouter();
  const isInGoal = usePathname().startsWith("/goals/");
  const close = useClose();
  const loss = useRead("previewDeletion", { goal });
  const remove = useWrite("deleteGoal", {
    inline: true,
    onSuccess() {
      toast(t("{goal} is deleted.", { goal }));
      if (isInGoal) router.replace("/");
    },
  });
  return (
    <Dialog
      title={t("Delete {goal}?", { goal })}
      description={t("Its cards, history, transcripts and proof go for good. Only an export can bring them back.")}
    >
      <div className="flex flex-col gap-4">
        <Loaded read={loss}>{(data) => <Loss {...data} />}</Loaded>
        <FormError error={remove.error} />
        <div className="flex flex-wrap justify-end gap-2">
          <Button variant="ghost" onClick={close}>
            {t("Cancel")}
          </Button>
          <ExportButton goal={goal} />
          <Button
            variant="danger"
            disabled={!loss.isFetchedAfterMount || loss.isError}
            busy={remove.isPending}
            onClick={() => remove.mutate({ goal })}
          >
            {t("Delete for good")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function ArchiveOrDelete({ goal }: { goal: GoalView }): ReactNode {
  const { key, archived } = goal;
  const configure = useWrite("configureGoal");
  const disabled = !hasEnded(goal);
  return (
    <div className="flex flex-wrap gap-2">
      <Button
        icon={archived ? ArchiveRestore : Archive}
        disabled={disabled}
        busy={configure.isPending}
        onClick={() => configure.mutate({ goal: key, archived: !archived })}
      >
        {archived ? t("Unarchive") : t("Archive")}
      </Button>
      <DialogButton icon={Trash2} disabled={disabled} label={t("Delete")}>
        <DeleteDialog goal={key} />
      </DialogButton>
    </div>
  );
}
