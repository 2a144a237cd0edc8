"use client";

import { useMutation } from "@tanstack/react-query";
import { Check, Plus, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "@/components/data/connection";
import { OperationDialog } from "@/components/data/form";
import { useRead, useWrite } from "@/components/data/hooks";
import { OwnersOnly } from "@/components/data/me";
import { msg, optionsOf, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { DialogButton, SecretDialog } from "@/components/ui/dialog";
import { Field, Switch } from "@/components/ui/field";
import { ListRow, Page, PageHeader, Section } from "@/components/ui/page";
import { FormError, LoadedList } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { limits } from "@/lib/core/limits";
import type { InputOf, OutputOf } from "@/lib/operations";
import type { WebhookView } from "@/lib/operations/replies";
import { type Preference, setPreference, takeUntold, usePreference } from "./notifier";

const shapes = { json: msg("Plain JSON"), slack: "Slack", feishu: msg("Feishu") };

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
        </>
      )}
    </OperationDialog>
  );
}

/** No socket message tells of a delivery. */
const POLL_MS = 5000;

function Row({ id, origin, shape, lastDelivery: last }: WebhookView): ReactNode {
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
    <ListRow title={origin} badge={<Badge>{t(shapes[shape])}</Badge>} note={outcome ?? t("Nothing sent yet")}>
      <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ webhook: id })}>
        {t("Test")}
      </Button>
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

function Webhooks(): ReactNode {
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

const hints: Record<Preference, string> = {
  on: msg("Keep a Loopboard tab open. However many there are, you are told once."),
  off: msg("It needs your permission, and an open Loopboard tab."),
  blocked: msg("This browser blocks them. Allow notifications in its settings for this site."),
  unsupported: msg("This browser cannot show them here: it needs HTTPS or localhost. Use a webhook instead."),
};

function BrowserSwitch(): ReactNode {
  const { api } = useConnection();
  const preference = usePreference();
  const turn = useMutation({
    async mutationFn(wanted: boolean) {
      const on = wanted && (await Notification.requestPermission()) === "granted";
      // The questions that are open now are no news.
      if (on) takeUntold((await api("listGates", { status: "open", limit: limits.page })).items);
      setPreference(on);
    },
  });
  return (
    <div className="flex flex-col gap-3 rounded-lg border px-4 py-3">
      <Switch
        label={t("Notify me when a question opens")}
        hint={t(hints[preference])}
        checked={preference === "on"}
        disabled={preference === "blocked" || preference === "unsupported"}
        onChange={turn.mutate}
      />
      <FormError error={turn.error} />
    </div>
  );
}

export function Notifications(): ReactNode {
  return (
    <Page>
      <PageHeader
        title={t("Notifications")}
        description={t("One for each new question. Private evidence and local paths are left out.")}
      />
      <Section title={t("In this browser")}>
        <BrowserSwitch />
      </Section>
      <OwnersOnly>
        <Webhooks />
      </OwnersOnly>
    </Page>
  );
}
