import type { ReactNode } from "react";
import { useWatch } from "react-hook-form";
import { OperationDialog, type OperationDialogProps } from "@/components/data/form";
import { pruned } from "@/components/data/form-values";
import { useGoal } from "@/components/data/hooks";
import { CardPicker } from "@/components/features/common/cards";
import { OpenQuestions } from "@/components/features/questions/question";
import { msg, optionsOf, t } from "@/components/language";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import type { Column } from "@/lib/core/columns";
import type { Watch } from "@/lib/model/inputs";
import type { InputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";
import type { Asking } from "./moves";
import { Overridden } from "./overridden";

interface MoveProps {
  card: CardView;
  to: Column;
  onSubmit: (input: InputOf<"move">) => Promise<CardView>;
  onClose: () => void;
}

type MoveFormProps = MoveProps & Omit<OperationDialogProps<"move">, "operation">;

/** Asks for what a move needs. A refusal is shown in the form, with all that was typed still there. */
function MoveForm({ card, to, onSubmit, ...dialog }: MoveFormProps): ReactNode {
  const base = { card: card.key, column: to };
  return <OperationDialog operation="move" base={base} send={onSubmit} description={card.title} {...dialog} />;
}

function QuestionForm(props: MoveProps): ReactNode {
  return (
    <MoveForm {...props} title={t("Ask a question on {card}", { card: props.card.key })} submit={t("Ask")}>
      <Field
        name="question.question"
        required
        rows={2}
        label={t("Question")}
        hint={t("One concrete question. The card waits in the inbox until it is answered.")}
      />
      <Field
        name="question.options"
        list="lines"
        rows={3}
        label={t("Options")}
        hint={t("Optional, one on each line.")}
      />
      <Field name="question.recommendation" label={t("Recommendation")} hint={t("Optional.")} />
    </MoveForm>
  );
}

const cadences = {
  10: msg("Every 10 seconds"),
  60: msg("Every minute"),
  300: msg("Every 5 minutes"),
  900: msg("Every 15 minutes"),
  3600: msg("Every hour"),
  86400: msg("Every day"),
  cron: msg("On a cron schedule"),
};

function ProbeFields({ cadence }: { cadence: string }): ReactNode {
  const changes = { wake: t("Wake this card"), followUp: t("File a follow-up card") };
  return (
    <>
      <Field
        name="monitor.command"
        required
        mono
        label={t("Probe")}
        hint={t("A command. A change in its output or exit code is news. It costs no turns.")}
        placeholder="git ls-remote origin main"
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="cadence" label={t("Run it")} options={optionsOf(cadences)} />
        <Field name="monitor.onChange" label={t("On a change")} options={changes} />
      </div>
      {cadence === "cron" && (
        <Field
          name="monitor.cron"
          required
          mono
          label={t("Schedule")}
          hint={t("In the server's time zone.")}
          placeholder="0 9 * * 1-5"
        />
      )}
    </>
  );
}

function MonitorForm(props: MoveProps): ReactNode {
  const modes = { probe: t("A change in a probe's output"), run: t("The end of a long command"), until: t("A time") };
  return (
    <MoveForm
      {...props}
      title={t("Monitor {card}", { card: props.card.key })}
      submit={t("Start watching")}
      values={{
        mode: "probe",
        cadence: "300",
        monitor: { onChange: props.card.kind === "monitor" ? "followUp" : "wake" },
      }}
      input={({ mode: _, cadence, monitor, ...move }) => {
        const until = monitor?.until && new Date(monitor.until).toISOString();
        return { ...move, monitor: pruned({ ...monitor, until, everySeconds: Number(cadence) || null }) as Watch };
      }}
    >
      {({ mode, cadence }) => (
        <>
          <Field name="mode" label={t("Wait for")} options={modes} />
          {mode === "probe" && <ProbeFields cadence={cadence} />}
          {mode === "run" && (
            <>
              <Field
                name="monitor.run"
                required
                mono
                label={t("Command")}
                hint={t("It runs once, and outlives restarts.")}
                placeholder="python train.py"
              />
              <Field
                name="monitor.outputs"
                list="lines"
                mono
                rows={2}
                label={t("Files to keep")}
                hint={t("Optional. Globs, one on each line.")}
              />
            </>
          )}
          {mode === "until" && (
            <Field name="monitor.until" required type="datetime-local" label={t("Wake the card at")} />
          )}
        </>
      )}
    </MoveForm>
  );
}

function WritebackForm(props: MoveProps): ReactNode {
  const place = { mono: true, required: true, placeholder: "src/cart.js:12" };
  return (
    <MoveForm {...props} title={t("Send {card} to be verified", { card: props.card.key })} submit={t("Verify")}>
      <Field
        name="summary"
        required
        rows={2}
        label={t("What you did")}
        hint={t("The server checks your work as it would an agent's.")}
      />
      {props.card.kind === "fix" && (
        <>
          <div className="grid gap-4 sm:grid-cols-2">
            <Field
              name="rootCause.symptomAt"
              {...place}
              label={t("Where the symptom shows")}
              hint={t("File and line, before your change.")}
            />
            <Field name="rootCause.causeAt" {...place} label={t("Where the cause is")} />
          </div>
          <Field
            name="rootCause.whys"
            required
            list="lines"
            rows={3}
            label={t("Why it happened")}
            hint={t("From symptom to cause: up to five reasons, one on each line.")}
          />
          <Field name="rootCause.rule" required label={t("The rule that the fix upholds")} />
          <Field
            name="rootCause.symptomNote"
            label={t("Why the symptom's file needs no change")}
            hint={t("Only if you left that file alone.")}
          />
        </>
      )}
    </MoveForm>
  );
}

function Reason({ hint }: { hint: string }): ReactNode {
  return <Field name="reason" required rows={3} label={t("Reason")} hint={hint} />;
}

function ReopenForm(props: MoveProps): ReactNode {
  const { branch } = useGoal();
  const fates = { keep: t("Keep it on the goal's branch"), revert: t("Revert it") };
  return (
    <MoveForm
      {...props}
      title={t("Reopen {card}", { card: props.card.key })}
      submit={t("Reopen")}
      input={({ landed, ...move }) => ({ ...move, revert: landed === "revert" })}
    >
      <Reason hint={t("Its next agent reads this.")} />
      {branch && props.card.landedCommit && <Field name="landed" label={t("What it landed")} options={fates} />}
    </MoveForm>
  );
}

function OverrideForm(props: MoveProps): ReactNode {
  return (
    <MoveForm
      {...props}
      danger
      title={t("Override the verdict on {card}", { card: props.card.key })}
      submit={t("Override")}
    >
      <Overridden card={props.card} />
      <Reason hint={t("The work lands, and the card is marked overridden. It does not count as solved.")} />
    </MoveForm>
  );
}

/** Only one card at a time can be dropped as a duplicate, since that names its original. */
export function DropFields({ card }: { card?: string }): ReactNode {
  const isDuplicate = useWatch({ name: "dropKind" }) === "duplicate";
  const kinds = {
    given_up: t("Given up"),
    invalid: t("Cancelled: invalid"),
    ...(card && { duplicate: t("Cancelled: a duplicate") }),
    obsolete: t("Cancelled: obsolete"),
  };
  return (
    <>
      <Reason
        hint={card ? t("Its work is kept, and you can reopen it.") : t("Their work is kept, and you can reopen them.")}
      />
      <Field
        name="dropKind"
        options={kinds}
        label={card ? t("Drop it as") : t("Drop them as")}
        hint={t("A card that is given up counts as unsolved. A cancelled one no longer counts.")}
      />
      {isDuplicate && (
        <Field name="duplicateOf" label={t("Duplicate of")}>
          {({ value, onChange }) => (
            <CardPicker except={card} value={value ? [value] : []} onChange={(keys) => onChange(keys.at(-1) ?? "")} />
          )}
        </Field>
      )}
    </>
  );
}

function DropForm(props: MoveProps): ReactNode {
  return (
    <MoveForm {...props} danger title={t("Drop {card}", { card: props.card.key })} submit={t("Drop the card")}>
      <DropFields card={props.card.key} />
    </MoveForm>
  );
}

function AnswerDialog({ card, onClose }: MoveProps): ReactNode {
  return (
    <Dialog
      wide
      title={t("{card} waits for your answer", { card: card.key })}
      description={card.title}
      onClose={onClose}
    >
      <OpenQuestions gates={card.gates} onAllAnswered={onClose} />
    </Dialog>
  );
}

const forms: Record<Asking["needs"], (props: MoveProps) => ReactNode> = {
  question: QuestionForm,
  monitor: MonitorForm,
  writeback: WritebackForm,
  reopen: ReopenForm,
  override: OverrideForm,
  drop: DropForm,
  answer: AnswerDialog,
};

export function MoveDialog({ needs, ...props }: MoveProps & Pick<Asking, "needs">): ReactNode {
  const Shown = forms[needs];
  return <Shown {...props} />;
}
