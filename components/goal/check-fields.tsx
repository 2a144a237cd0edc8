"use client";

import { type ReactNode, useContext } from "react";
import { msg, useT } from "@/components/language";
import { ChoiceField, DraftContext, TextField } from "./form";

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
  const t = useT();
  return <TextField name={`checks.${name}`} label={t(checkLabels[name] ?? name)} mono rows={1} hint={t(hints[name])} />;
}

export function CheckFields(): ReactNode {
  const t = useT();
  const { values } = useContext(DraftContext);
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <TextField
        name="checks.test"
        label={t("Test")}
        mono
        rows={1}
        className="sm:col-span-2"
        hint={t("A card is proven when a test fails without its change and passes with it.")}
      />
      <ChoiceField
        name="checks.report.format"
        label={t("Test report")}
        options={{ "": t("None: exit codes only"), ...reportFormats }}
        hint={t("With a report, tests are compared one by one.")}
      />
      {values["checks.report.format"] && (
        <TextField name="checks.report.path" label={t("Report file")} mono placeholder={t("Standard output")} />
      )}
      <TextField
        name="scope.tests"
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
      <TextField
        name="checks.metric.command"
        label={t("Metric")}
        mono
        rows={1}
        hint={t("Prints a number. Experiments must beat it.")}
      />
      <TextField name="checks.timeoutSeconds" label={t("Seconds for each check")} type="number" placeholder="900" />
      {values["checks.metric.command"]?.trim() && (
        <>
          <ChoiceField
            name="checks.metric.direction"
            label={t("Better is")}
            options={{ min: t("Lower"), max: t("Higher") }}
          />
          <TextField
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
