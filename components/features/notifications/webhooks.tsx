import { Check, Pencil, Plus, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { OperationDialog } from "@/components/data/form";
import { saysTheSame } from "@/components/data/form-values";
import { useAll, useRead, useWrite } from "@/components/data/hooks";
import { kindLabels } from "@/components/features/questions/question";
import { msg, optionsOf, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { CodeBlock } from "@/components/ui/code";
import { DialogButton, SecretDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { ListRow, Section } from "@/components/ui/page";
import { LoadedList } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { InputOf, OutputOf } from "@/lib/operations";
import type { WebhookView } from "@/lib/operations/replies";

const shapes = { json: msg("Plain JSON"), slack: "Slack", feishu: msg("Feishu") };

function RouteFields(): ReactNode {
  const goals = Object.fromEntries(useAll("listGoals").map(({ key, objective }) => [key, `${key} ${objective}`]));
  return (
    <>
      <Choices name="goals" label={t("Only these goals")} hint={t("Tick none for every goal.")} options={goals} />
      <Choices
        name="kinds"
        paired
        label={t("Only these kinds of question")}
        hint={t("Tick none for every kind.")}
        options={optionsOf(kindLabels)}
      />
    </>
  );
}

function EditDialog({ id, origin, shape, goals, kinds }: WebhookView): ReactNode {
  const stored: FieldValues = { shape, goals, kinds };
  // Only what differs is sent, so nothing else can be put back or blanked.
  const changesIn = (typed: FieldValues): InputOf<"editWebhook"> => {
    const changed = Object.entries({ goals: [], kinds: [], ...typed }).filter(
      ([name, value]) => !saysTheSame(value, stored[name]),
    );
    return { ...Object.fromEntries(changed), webhook: id };
  };
  return (
    <OperationDialog
      operation="editWebhook"
      base={{ webhook: id }}
      values={stored}
      input={changesIn}
      title={t("Edit the webhook")}
      submit={t("Save")}
    >
      {({ shape }) => (
        <>
          <Field
            name="url"
            secret
            mono
            label={t("New URL")}
            placeholder={`${origin}/…`}
            hint={t("Leave it empty to keep the one that it has.")}
          />
          <Field name="shape" label={t("Shape")} options={optionsOf(shapes)} />
          {shape !== "slack" && (
            <Field
              name="secret"
              secret
              mono
              label={t("New signing secret")}
              hint={t("Leave it empty to keep the one that it has.")}
            />
          )}
          <RouteFields />
        </>
      )}
    </OperationDialog>
  );
}

function WebhookDialog(): ReactNode {
  // Only a receiver of one's own can use a secret that Loopboard made.
  const result = ({ shape, secret }: OutputOf<"createWebhook">, input: InputOf<"createWebhook">): ReactNode =>
    shape === "json" &&
    !input.secret && (
      <SecretDialog
        title={t("The webhook's secret")}
        advice={t("Copy it now: it is shown only once. Your receiver checks each request's signature with it.")}
        done={t("Done")}
      >
        <CodeBlock copy text={secret} />
      </SecretDialog>
    );
  return (
    <OperationDialog operation="createWebhook" title={t("Add a webhook")} submit={t("Add webhook")} result={result}>
      {({ shape }) => (
        <>
          <Field
            name="url"
            secret
            mono
            label={t("URL")}
            placeholder="https://"
            hint={t("Only its host is shown again.")}
          />
          <Field name="shape" label={t("Shape")} options={optionsOf(shapes)} />
          {shape !== "slack" && (
            <Field
              name="secret"
              secret
              mono
              label={t("Signing secret")}
              hint={
                shape === "feishu"
                  ? t("The bot's own, if it checks signatures.")
                  : t("Leave it empty, and one is made for you.")
              }
            />
          )}
          <RouteFields />
        </>
      )}
    </OperationDialog>
  );
}

/** No socket message tells of a delivery. */
const POLL_MS = 5000;

function Row(webhook: WebhookView): ReactNode {
  const { id, origin, shape, goals = [], kinds = [], lastDelivery: last } = webhook;
  const routes = [
    goals.join(", ") || t("Every goal"),
    kinds.map((kind) => t(kindLabels[kind] ?? kind)).join(", ") || t("Every kind of question"),
  ];
  const test = useWrite("testWebhook");
  const outcome = last && (
    <span className="flex flex-wrap items-center gap-x-2 text-muted">
      <Badge tone={last.ok ? "good" : "bad"} icon={last.ok ? Check : X}>
        {last.ok ? t("Delivered") : t("Failed")}
      </Badge>
      <RelativeTime at={last.at} /> {last.detail}
    </span>
  );
  return (
    <ListRow
      title={origin}
      badge={<Badge>{t(shapes[shape])}</Badge>}
      note={
        <>
          <p>{routes.join(" · ")}</p>
          {outcome ?? t("Nothing sent yet")}
        </>
      }
    >
      <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ webhook: id })}>
        {t("Test")}
      </Button>
      <DialogButton iconOnly label={t("Edit")} icon={Pencil}>
        <EditDialog {...webhook} />
      </DialogButton>
      <DialogButton iconOnly label={t("Remove")} icon={Trash2}>
        <OperationDialog
          danger
          operation="removeWebhook"
          base={{ webhook: id }}
          title={t("Remove this webhook?")}
          effect={t("No more questions are sent to {origin}.", { origin })}
          submit={t("Remove")}
        />
      </DialogButton>
    </ListRow>
  );
}

export function Webhooks(): ReactNode {
  const read = useRead("listWebhooks", {}, { refetchInterval: POLL_MS });
  return (
    <Section
      title={t("Webhooks")}
      description={t("They work with the browser closed. A delivery that fails is tried again.")}
      actions={
        <DialogButton size="sm" icon={Plus} label={t("Add a webhook")}>
          <WebhookDialog />
        </DialogButton>
      }
    >
      <LoadedList
        read={read}
        empty={t("None yet. Add one to get each question in Slack, Feishu or a service of your own.")}
      >
        {(webhook) => <Row key={webhook.id} {...webhook} />}
      </LoadedList>
    </Section>
  );
}
