import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { type FieldValues, useController, useWatch } from "react-hook-form";
import { msg, t } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import { Field, FieldError, type FieldProps, Input, useTraits } from "@/components/ui/field";
import { type Checks, defaultQuota } from "@/lib/model/settings";

export function ObjectiveField({ autoFocus }: { autoFocus?: boolean }): ReactNode {
  const placeholder = t("What should be true when this goal is finished?");
  return <Field name="objective" label={t("Objective")} rows={2} placeholder={placeholder} autoFocus={autoFocus} />;
}

export function ConstraintsField(): ReactNode {
  return (
    <Field
      name="constraints"
      list="lines"
      label={t("Constraints")}
      rows={2}
      hint={t("One a line. Every agent is told them.")}
    />
  );
}

interface CriterionRow {
  id?: string;
  text?: string;
  check?: string;
}

export function CriteriaFields(): ReactNode {
  const { field, fieldState } = useController({ name: "criteria" });
  useTraits("criteria", { label: t("Success criteria") });
  const rows: CriterionRow[] = field.value;
  const edit = (index: number, changes: CriterionRow): void =>
    field.onChange(rows.with(index, { ...rows[index], ...changes }));
  return (
    <fieldset className="flex min-w-0 flex-col gap-4 sm:gap-2">
      <legend className="mb-1.5 font-medium text-xs">{t("Success criteria")}</legend>
      {rows.map(({ text = "", check = "" }, index) => (
        <div key={index} className="flex items-start gap-1">
          <div className="grid min-w-0 flex-1 gap-x-2 gap-y-1 sm:grid-cols-[3fr_2fr]">
            <Input
              aria-label={t("Criterion {number}", { number: index + 1 })}
              aria-invalid={fieldState.invalid && !text.trim() && !!check}
              placeholder={t("Something that must hold")}
              value={text}
              onChange={({ target }) => edit(index, { text: target.value })}
            />
            <Input
              mono
              aria-label={t("Check for criterion {number}", { number: index + 1 })}
              placeholder={t("A command to check it (optional)")}
              value={check}
              onChange={({ target }) => edit(index, { check: target.value })}
            />
          </div>
          <IconButton
            label={t("Remove criterion {number}", { number: index + 1 })}
            icon={X}
            className="mt-0.5"
            onClick={() => field.onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      {fieldState.error?.message && <FieldError error={fieldState.error.message} />}
      <Button
        ref={field.ref}
        size="sm"
        variant="ghost"
        icon={Plus}
        className="self-start"
        onClick={() => field.onChange([...rows, {}])}
      >
        {t("Add a criterion")}
      </Button>
    </fieldset>
  );
}

export function ScopeFields(): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        name="scope.allow"
        list="lines"
        label={t("Files that agents may change")}
        mono
        rows={2}
        hint={t("Globs, one a line. Empty means any file.")}
      />
      <Field
        name="scope.protect"
        list="lines"
        label={t("Protected files")}
        mono
        rows={2}
        hint={t("A change to one asks you. The checks' own settings always do.")}
      />
    </div>
  );
}

export const checkLabels: Record<string, string> = {
  setup: msg("Set-up"),
  lint: msg("Lint"),
  test: msg("Test"),
  entry: msg("Entry point"),
  hidden: msg("Hidden check"),
  metric: msg("Metric"),
};

const hints = {
  setup: msg("Installs what the other checks need."),
  lint: msg("Build, lint and type check."),
  entry: msg("Uses the product the way its users do."),
  hidden: msg("Agents never see it. They learn only that it failed."),
};

const reportFormats = {
  tap: "TAP",
  junit: "JUnit XML",
  jest: "Jest JSON",
  go: "go test -json",
  cargo: "cargo test",
};

function Command({ name }: { name: keyof typeof hints }): ReactNode {
  return <Field name={`checks.${name}`} label={t(checkLabels[name] ?? name)} mono rows={1} hint={t(hints[name])} />;
}

export function CheckFields(): ReactNode {
  const [format, metric] = useWatch({ name: ["checks.report.format", "checks.metric.command"] });
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        name="checks.test"
        label={t("Test")}
        mono
        rows={1}
        className="sm:col-span-2"
        hint={t("A card is proven when a test fails without its change and passes with it.")}
      />
      <Field
        name="checks.report.format"
        label={t("Test report")}
        options={{ "": t("None: exit codes only"), ...reportFormats }}
        hint={t("With a report, tests are compared one by one.")}
      />
      {format && <Field name="checks.report.path" label={t("Report file")} mono placeholder={t("Standard output")} />}
      <Field
        name="scope.tests"
        list="lines"
        className="sm:col-span-2"
        label={t("Test files")}
        mono
        rows={1}
        hint={t("Globs, one a line. Empty means the usual names.")}
      />
      <Command name="setup" />
      <Command name="lint" />
      <Command name="entry" />
      <Command name="hidden" />
      <Field
        name="checks.metric.command"
        label={t("Metric")}
        mono
        rows={1}
        hint={t("Prints a number. Experiments must beat it.")}
      />
      <Field name="checks.timeoutSeconds" label={t("Seconds for each check")} type="number" placeholder="900" />
      {metric?.trim() && (
        <>
          <Field
            name="checks.metric.direction"
            label={t("Better is")}
            options={{ min: t("Lower"), max: t("Higher") }}
          />
          <Field
            name="checks.metric.margin"
            label={t("Noise margin")}
            type="number"
            hint={t("A smaller gain does not count.")}
          />
        </>
      )}
    </div>
  );
}

/** The form's checks, without the settings of a report or a metric that it no longer has. */
export function checksOf({ checks: { report, metric, ...checks } = {} }: FieldValues): Checks {
  return { ...checks, ...(report?.format && { report }), ...(metric?.command && { metric }) };
}

function Limit({ name, unset, ...field }: FieldProps & { unset?: string | number }): ReactNode {
  return <Field {...field} name={`quota.${name}`} type="number" placeholder={String(unset ?? t("No limit"))} />;
}

function Group({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 text-muted">{legend}</legend>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-5">{children}</div>
    </fieldset>
  );
}

export function QuotaFields(): ReactNode {
  return (
    <>
      <Group legend={t("In total. When one is spent, the goal asks you before it goes on.")}>
        <Limit name="turns" label={t("Turns")} unset={defaultQuota.turns} />
        <Limit name="tokens" label={t("Tokens")} />
        <Limit name="costUsd" label={t("Dollars")} />
        <Limit name="minutes" label={t("Minutes")} />
        <Limit name="rounds" label={t("Rounds")} />
      </Group>
      <Group legend={t("In a rolling window. When it is full, work waits for room.")}>
        <Limit name="window.hours" label={t("Window in hours")} unset={t("No window")} />
        <Limit name="window.turns" label={t("Turns in it")} />
        <Limit name="window.tokens" label={t("Tokens in it")} />
        <Limit name="window.costUsd" label={t("Dollars in it")} />
      </Group>
      <Group legend={t("At any moment.")}>
        <Limit name="concurrency" label={t("Turns at once")} unset={defaultQuota.concurrency} />
        <Limit name="turnSeconds" scale={60} label={t("Minutes a turn")} unset={defaultQuota.turnSeconds / 60} />
      </Group>
    </>
  );
}

export function ReviewFields(): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        name="review"
        label={t("Review")}
        options={{ auto: t("Proven work lands by itself"), always: t("I see every card before it lands") }}
      />
      <Field
        name="agentCommands"
        label={t("Commands that agents write")}
        options={{ ask: t("Ask me before one runs"), allow: t("Run them unasked") }}
        hint={t("Such as a proposed check or probe. They run as you.")}
      />
      <Field
        name="planFirst"
        type="switch"
        label={t("Plan first")}
        hint={t("You approve each card's plan before any edit, unless the card says otherwise.")}
      />
    </div>
  );
}
