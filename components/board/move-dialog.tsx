"use client";

import { type ReactNode, useState } from "react";
import { CardPicker } from "@/components/card/card-picker";
import { OpenQuestions } from "@/components/card/questions";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/states";
import type { MoveDetails } from "@/lib/decisions/board/moves";
import { MonitorForm } from "./monitor-form";
import { MoveForm, type MoveProps } from "./move-form";
import type { Asking } from "./use-moves";

function QuestionForm(props: MoveProps): ReactNode {
  const t = useT();
  return (
    <MoveForm
      {...props}
      title={t("Ask a question on {card}", { card: props.card.key })}
      submit={t("Ask")}
      details={({ text, lines, optional }) => ({
        question: { question: text("question"), options: lines("options"), recommendation: optional("recommendation") },
      })}
    >
      <Field label={t("Question")} hint={t("One concrete question. The card waits in the inbox until it is answered.")}>
        <Textarea name="question" rows={2} required />
      </Field>
      <Field label={t("Options")} hint={t("Optional, one on each line.")}>
        <Textarea name="options" />
      </Field>
      <Field label={t("Recommendation")} hint={t("Optional.")}>
        <Input name="recommendation" />
      </Field>
    </MoveForm>
  );
}

function WritebackForm(props: MoveProps): ReactNode {
  const t = useT();
  const isFix = props.card.kind === "fix";
  const place = {
    mono: true,
    required: true,
    pattern: ".+:\\d+",
    placeholder: "src/cart.js:12",
    title: t("path:line"),
  };
  return (
    <MoveForm
      {...props}
      title={t("Send {card} to be verified", { card: props.card.key })}
      submit={t("Verify")}
      details={({ text, lines, optional }) => ({
        summary: text("summary"),
        rootCause: isFix
          ? {
              symptomAt: text("symptomAt"),
              causeAt: text("causeAt"),
              whys: lines("whys"),
              rule: text("rule"),
              symptomNote: optional("symptomNote"),
            }
          : undefined,
      })}
    >
      <Field label={t("What you did")} hint={t("The server checks your work as it would an agent's.")}>
        <Textarea name="summary" rows={2} required />
      </Field>
      {isFix && (
        <>
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label={t("Where the symptom shows")} hint={t("File and line, before your change.")}>
              <Input name="symptomAt" {...place} />
            </Field>
            <Field label={t("Where the cause is")}>
              <Input name="causeAt" {...place} />
            </Field>
          </div>
          <Field label={t("Why it happened")} hint={t("From symptom to cause: up to five reasons, one on each line.")}>
            <Textarea name="whys" required />
          </Field>
          <Field label={t("The rule that the fix upholds")}>
            <Input name="rule" required />
          </Field>
          <Field label={t("Why the symptom's file needs no change")} hint={t("Only if you left that file alone.")}>
            <Input name="symptomNote" />
          </Field>
        </>
      )}
    </MoveForm>
  );
}

function ReopenForm(props: MoveProps): ReactNode {
  const t = useT();
  const { branch } = useGoal();
  return (
    <MoveForm
      {...props}
      title={t("Reopen {card}", { card: props.card.key })}
      submit={t("Reopen")}
      details={({ text }) => ({ reason: text("reason"), revert: text("landed") === "revert" })}
    >
      <Field label={t("Reason")} hint={t("Its next agent reads this.")}>
        <Textarea name="reason" required />
      </Field>
      {branch && props.card.landedCommit && (
        <Field label={t("What it landed")}>
          <Select name="landed">
            <option value="keep">{t("Keep it on the goal's branch")}</option>
            <option value="revert">{t("Revert it")}</option>
          </Select>
        </Field>
      )}
    </MoveForm>
  );
}

function OverrideForm(props: MoveProps): ReactNode {
  const t = useT();
  return (
    <MoveForm
      {...props}
      title={t("Override the verdict on {card}", { card: props.card.key })}
      submit={t("Override")}
      danger
      details={({ text }) => ({ reason: text("reason") })}
    >
      <Notice tone="bad">{props.card.verdict?.summary ?? ""}</Notice>
      <Field
        label={t("Reason")}
        hint={t("The work lands, and the card is marked overridden. It does not count as solved.")}
      >
        <Textarea name="reason" required />
      </Field>
    </MoveForm>
  );
}

function DropForm(props: MoveProps): ReactNode {
  const t = useT();
  const [dropKind, setDropKind] = useState<MoveDetails["dropKind"]>("given_up");
  const [originals, setOriginals] = useState<string[]>([]);
  const isDuplicate = dropKind === "duplicate";
  return (
    <MoveForm
      {...props}
      title={t("Drop {card}", { card: props.card.key })}
      submit={t("Drop the card")}
      danger
      details={({ text }) => ({
        reason: text("reason"),
        dropKind,
        duplicateOf: isDuplicate ? originals[0] : undefined,
      })}
    >
      <Field label={t("Reason")} hint={t("Its work is kept, and you can reopen it.")}>
        <Textarea name="reason" required />
      </Field>
      <Field
        label={t("Drop it as")}
        hint={t("A card that is given up counts as unsolved. A cancelled one no longer counts.")}
      >
        <Select value={dropKind} onChange={(event) => setDropKind(event.target.value as MoveDetails["dropKind"])}>
          <option value="given_up">{t("Given up")}</option>
          <option value="invalid">{t("Cancelled: invalid")}</option>
          <option value="duplicate">{t("Cancelled: a duplicate")}</option>
          <option value="obsolete">{t("Cancelled: obsolete")}</option>
        </Select>
      </Field>
      {isDuplicate && (
        <Field label={t("Duplicate of")}>
          <CardPicker except={props.card.key} value={originals} onChange={(keys) => setOriginals(keys.slice(-1))} />
        </Field>
      )}
    </MoveForm>
  );
}

function AnswerDialog({ card, onClose }: MoveProps): ReactNode {
  const t = useT();
  return (
    <Dialog
      title={t("{card} waits for your answer", { card: card.key })}
      description={card.title}
      onClose={onClose}
      wide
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

export function MoveDialog({ needs, card, onSubmit, onClose }: MoveProps & Pick<Asking, "needs">): ReactNode {
  const Form = forms[needs];
  return <Form card={card} onSubmit={onSubmit} onClose={onClose} />;
}
