"use client";

import { Check, Plus, Trash2, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useRead, useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { WebhookView } from "@/lib/model/documents";
import { shapeLabels, WebhookDialog } from "./webhook-dialog";

/** No socket message tells of a delivery. */
const POLL_MS = 5000;

function Row({ id, origin, shape, lastDelivery: last }: WebhookView): ReactNode {
  const t = useT();
  const { refresh } = useConnection();
  const [removing, setRemoving] = useState(false);
  const onSuccess = (): void => refresh("listWebhooks");
  const test = useWrite("testWebhook", { onSuccess });
  const remove = useWrite("removeWebhook", { inline: true, onSuccess });
  return (
    <li className="flex items-center gap-1.5 px-4 py-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="wrap-anywhere font-medium">
          {origin} <span className="font-normal text-faint">· {shapeLabels(t)[shape]}</span>
        </p>
        {last ? (
          <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 text-muted text-xs">
            <Badge tone={last.ok ? "good" : "bad"} icon={last.ok ? Check : X}>
              {last.ok ? t("Delivered") : t("Failed")}
            </Badge>
            <RelativeTime at={last.at} />
            {last.detail}
          </p>
        ) : (
          <p className="text-faint text-xs">{t("Nothing sent yet")}</p>
        )}
      </div>
      <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ webhook: id })}>
        {t("Test")}
      </Button>
      <IconButton label={t("Remove")} icon={Trash2} onClick={() => setRemoving(true)} />
      {removing && (
        <FormDialog
          danger
          title={t("Remove this webhook?")}
          submit={t("Remove")}
          busy={remove.isPending || remove.isSuccess}
          error={remove.error}
          onSubmit={() => remove.mutate({ webhook: id })}
          onClose={() => setRemoving(false)}
        >
          <p className="wrap-anywhere text-muted">{t("No more questions are sent to {origin}.", { origin })}</p>
        </FormDialog>
      )}
    </li>
  );
}

export function Webhooks(): ReactNode {
  const t = useT();
  const { refresh } = useConnection();
  const [adding, setAdding] = useState(false);
  useEffect(() => {
    const timer = setInterval(() => refresh("listWebhooks"), POLL_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return (
    <Section
      title={t("Webhooks")}
      description={t("They work with the browser closed. A delivery that fails is tried again.")}
      actions={
        <Button size="sm" icon={Plus} onClick={() => setAdding(true)}>
          {t("Add a webhook")}
        </Button>
      }
    >
      <Loaded read={useRead("listWebhooks", {})}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="rounded-lg border border-dashed px-4 py-3 text-muted">
              {t("None yet. Add one to get each question in Slack, Feishu or a service of your own.")}
            </p>
          ) : (
            <ul className="divide-y rounded-lg border">
              {items.map((webhook) => (
                <Row key={webhook.id} {...webhook} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <WebhookDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}
