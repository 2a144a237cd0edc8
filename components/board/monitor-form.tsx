"use client";

import { type ReactNode, useState } from "react";
import { msg, useT } from "@/components/language";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import type { Watch } from "@/lib/model/inputs";
import { MoveForm, type MoveProps } from "./move-form";

const cadences = {
  10: msg("Every 10 seconds"),
  60: msg("Every minute"),
  300: msg("Every 5 minutes"),
  900: msg("Every 15 minutes"),
  3600: msg("Every hour"),
  86400: msg("Every day"),
};

function watchOf({ text, optional, lines }: FormValues): Watch {
  if (text("mode") === "until") return { until: new Date(text("until")).toISOString() };
  if (text("mode") === "run") return { run: text("run"), outputs: lines("outputs") };
  const cron = optional("cron");
  const everySeconds = cron ? undefined : Number(text("cadence"));
  return { command: text("command"), cron, everySeconds, onChange: text("onChange") as Watch["onChange"] };
}

function ProbeFields({ card }: Pick<MoveProps, "card">): ReactNode {
  const t = useT();
  const [cadence, setCadence] = useState("300");
  return (
    <>
      <Field label={t("Probe")} hint={t("A command. A change in its output or exit code is news. It costs no turns.")}>
        <Input name="command" mono required placeholder="git ls-remote origin main" />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t("Run it")}>
          <Select name="cadence" value={cadence} onChange={(event) => setCadence(event.target.value)}>
            {Object.entries(cadences).map(([seconds, words]) => (
              <option key={seconds} value={seconds}>
                {t(words)}
              </option>
            ))}
            <option value="cron">{t("On a cron schedule")}</option>
          </Select>
        </Field>
        <Field label={t("On a change")}>
          <Select name="onChange" defaultValue={card.kind === "monitor" ? "followUp" : "wake"}>
            <option value="wake">{t("Wake this card")}</option>
            <option value="followUp">{t("File a follow-up card")}</option>
          </Select>
        </Field>
      </div>
      {cadence === "cron" && (
        <Field label={t("Schedule")} hint={t("In the server's time zone.")}>
          <Input name="cron" mono required placeholder="0 9 * * 1-5" />
        </Field>
      )}
    </>
  );
}

export function MonitorForm(props: MoveProps): ReactNode {
  const t = useT();
  const [mode, setMode] = useState("probe");
  return (
    <MoveForm
      {...props}
      title={t("Monitor {card}", { card: props.card.key })}
      submit={t("Start watching")}
      details={(values) => ({ monitor: watchOf(values) })}
    >
      <Field label={t("Wait for")}>
        <Select name="mode" value={mode} onChange={(event) => setMode(event.target.value)}>
          <option value="probe">{t("A change in a probe's output")}</option>
          <option value="run">{t("The end of a long command")}</option>
          <option value="until">{t("A time")}</option>
        </Select>
      </Field>
      {mode === "probe" && <ProbeFields card={props.card} />}
      {mode === "run" && (
        <>
          <Field label={t("Command")} hint={t("It runs once, and outlives restarts.")}>
            <Input name="run" mono required placeholder="python train.py" />
          </Field>
          <Field label={t("Files to keep")} hint={t("Optional. Globs, one on each line.")}>
            <Textarea name="outputs" mono rows={2} />
          </Field>
        </>
      )}
      {mode === "until" && (
        <Field label={t("Wake the card at")}>
          <Input name="until" type="datetime-local" required />
        </Field>
      )}
    </MoveForm>
  );
}
