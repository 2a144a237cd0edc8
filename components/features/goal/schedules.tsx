import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { type FieldValues, useWatch } from "react-hook-form";
import { OperationDialog } from "@/components/data/form";
import { useGoal, useRead, useWrite } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { kindLooks, priorityOptions } from "@/components/features/common/labels";
import { msg, optionsOf, pageLanguage, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton, Link } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { ListRow, Section } from "@/components/ui/page";
import { LoadedList } from "@/components/ui/states";
import { cardKinds, hasEnded } from "@/lib/core/columns";
import type { OutputOf } from "@/lib/operations";

type Schedule = OutputOf<"createSchedule">;

const HOUR_SECONDS = 3600;

const usualTimes: Record<string, string> = {
  "0 9 * * MON": msg("Every Monday at 09:00"),
  "0 9 * * MON-FRI": msg("Every weekday at 09:00"),
  "0 9 * * *": msg("Every day at 09:00"),
  "0 9 1 * *": msg("On the first of each month at 09:00"),
};
const repeatChoices = { ...usualTimes, cron: msg("At other times"), interval: msg("At a fixed interval") };

const usualLabel = (cron: string): string | undefined =>
  Object.hasOwn(usualTimes, cron) ? usualTimes[cron] : undefined;

/** In the largest unit that divides it. */
function describeInterval(seconds: number): string {
  const units = Object.entries({ day: 24 * HOUR_SECONDS, hour: HOUR_SECONDS, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(pageLanguage(), { style: "unit", unit, unitDisplay: "long" });
}

function describeTiming({ cron, everySeconds, timeZone }: Schedule): string {
  if (!cron) return t("Every {interval}", { interval: describeInterval(everySeconds ?? 0) });
  const label = usualLabel(cron);
  return `${label ? t(label) : cron} (${timeZone})`;
}

/** A usual time is chosen by its pattern. */
function withTiming<Input>({ repeats, ...typed }: Input & FieldValues): Input {
  return (usualLabel(repeats) ? { ...typed, cron: repeats } : typed) as Input;
}

function ScheduleFields(): ReactNode {
  const repeats = useWatch({ name: "repeats" });
  const kinds = Object.fromEntries(cardKinds.map((kind) => [kind, t(kindLooks[kind].label)]));
  return (
    <>
      <Field name="card.title" required label={t("Title")} placeholder={t("Upgrade the dependencies")} />
      <Field
        name="card.body"
        rows={3}
        label={t("Description")}
        placeholder={t("What an agent that has never seen this needs to know")}
      />
      <div className="flex gap-3 *:flex-1">
        <Field name="card.kind" label={t("Kind")} options={kinds} />
        <Field name="card.priority" type="number" label={t("Priority")} options={priorityOptions()} />
      </div>
      <Field
        name="card.check"
        mono
        rows={1}
        label={t("Check")}
        hint={t("A command that fails now and must pass afterwards.")}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field name="repeats" label={t("Repeats")} options={optionsOf(repeatChoices)} />
        {repeats === "interval" && (
          <Field name="everySeconds" required type="number" scale={HOUR_SECONDS} label={t("Hours between cards")} />
        )}
        {repeats !== "interval" && <Field name="timeZone" label={t("Time zone")} />}
      </div>
      {repeats === "cron" && (
        <Field
          name="cron"
          required
          mono
          label={t("Times, as in cron")}
          placeholder="30 18 * * FRI"
          hint={t("Minute, hour, day of the month, month and day of the week.")}
        />
      )}
    </>
  );
}

function AddDialog(): ReactNode {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return (
    <OperationDialog
      operation="createSchedule"
      base={{ goal: useGoal().key }}
      values={{ timeZone, card: { priority: 2 } }}
      input={withTiming}
      title={t("Add a schedule")}
      submit={t("Add schedule")}
    >
      <ScheduleFields />
    </OperationDialog>
  );
}

function EditDialog({ goal, id, cron, everySeconds, timeZone, card }: Schedule): ReactNode {
  // What the form has no field for is kept.
  const { title, body, kind, priority = 2, check, ...rest } = card;
  const repeats = cron ? (usualLabel(cron) ? cron : "cron") : "interval";
  return (
    <OperationDialog
      operation="editSchedule"
      base={{ goal, schedule: id }}
      values={{ repeats, cron, everySeconds, timeZone, card: { title, body, kind, priority, check } }}
      input={(typed) => ({ ...withTiming(typed), card: typed.card && { ...rest, ...typed.card } })}
      title={t("Edit the schedule")}
      submit={t("Save")}
    >
      <ScheduleFields />
    </OperationDialog>
  );
}

function Row(schedule: Schedule): ReactNode {
  const { goal, id, card, paused, standing, lastCard, lastIsOpen } = schedule;
  const [edit, run] = [useWrite("editSchedule"), useWrite("runSchedule")];
  const named = { goal, schedule: id };
  const isEnded = hasEnded(useGoal());
  const note = (
    <>
      <p>{describeTiming(schedule)}</p>
      <p className="text-muted">
        {standing}{" "}
        {lastCard && (
          <Link href={`/goals/${goal}?card=${lastCard}`} className="whitespace-nowrap underline underline-offset-2">
            {t("Last filed: {card}", { card: lastCard })}
          </Link>
        )}
      </p>
    </>
  );
  return (
    <ListRow
      icon={CalendarClock}
      title={card.title}
      badge={paused && <Badge tone="warn">{t("Paused")}</Badge>}
      note={note}
    >
      <UnlessViewer>
        <div className="flex items-center gap-1.5">
          <Button size="sm" disabled={lastIsOpen || isEnded} busy={run.isPending} onClick={() => run.mutate(named)}>
            {t("File now")}
          </Button>
          <IconButton
            label={paused ? t("Resume the schedule") : t("Pause the schedule")}
            icon={paused ? Play : Pause}
            onClick={() => edit.mutate({ ...named, paused: !paused })}
          />
          <DialogButton iconOnly label={t("Edit the schedule")} icon={Pencil}>
            <EditDialog {...schedule} />
          </DialogButton>
          <DialogButton iconOnly label={t("Remove the schedule")} icon={Trash2}>
            <OperationDialog
              danger
              operation="removeSchedule"
              base={named}
              title={t("Remove this schedule?")}
              effect={t("The cards that it has filed stay.")}
              submit={t("Remove")}
            />
          </DialogButton>
        </div>
      </UnlessViewer>
    </ListRow>
  );
}

export function Schedules(): ReactNode {
  const goal = useGoal();
  const read = useRead("listSchedules", { goal: goal.key });
  return (
    <Section
      title={t("Schedules")}
      description={
        goal.autopilot
          ? t("Each files a card again and again, but never while its last one is open.")
          : t(
              "Each files a card again and again, but never while its last one is open. With autopilot off, the card waits for you.",
            )
      }
      actions={
        !hasEnded(goal) && (
          <UnlessViewer>
            <DialogButton size="sm" icon={Plus} label={t("Add a schedule")}>
              <AddDialog />
            </DialogButton>
          </UnlessViewer>
        )
      }
    >
      <LoadedList read={read} empty={t("None yet. Add one for work that comes round, such as weekly upgrades.")}>
        {(schedule) => <Row key={schedule.id} {...schedule} />}
      </LoadedList>
    </Section>
  );
}
