import type { ReactNode } from "react";
import { OperationDialog } from "@/components/data/form";
import { act } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Field } from "@/components/ui/field";
import type { GateView } from "@/lib/operations/replies";

interface EditPlanProps {
  gate: GateView;
  /** The files that were added to the answer. */
  upload(): Promise<{ attachments?: string[] }>;
  onAnswered(gate: GateView): void;
  onClose(): void;
}

export function EditPlan({ gate, upload, onAnswered, onClose }: EditPlanProps): ReactNode {
  return (
    <OperationDialog
      wide
      operation="answer"
      title={t("Edit the plan of {card}", { card: gate.card ?? "" })}
      submit={t("Approve this version")}
      base={{ gate: gate.key, option: "edit" }}
      values={{ text: gate.context }}
      send={async (input) => act("answer", { ...input, ...(await upload()) })}
      onSuccess={onAnswered}
      onClose={onClose}
    >
      <Field name="text" required rows={12} label={t("The plan, in Markdown")} />
    </OperationDialog>
  );
}
