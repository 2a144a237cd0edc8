"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "@/components/data/connection";
import { useWrite } from "@/components/data/hooks";
import { ChoiceField, DraftContext, DraftError, TextField, useValues } from "@/components/goal/form";
import { defined, textOf } from "@/components/goal/values";
import { type T, useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/states";
import type { Shape } from "@/lib/model/documents";

export function shapeLabels(t: T): Record<Shape, string> {
  return { json: t("Plain JSON"), slack: "Slack", feishu: t("Feishu") };
}

export function WebhookDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  const { refresh } = useConnection();
  const [values, change] = useValues({ shape: "json" });
  const create = useWrite("createWebhook", {
    inline: true,
    onSuccess({ shape }, { secret }) {
      refresh("listWebhooks");
      // Only a receiver of one's own can use a secret that Loopboard made.
      if (secret || shape !== "json") onClose();
    },
  });
  const shape = values.shape as Shape;
  if (create.data) {
    return (
      <Dialog title={t("The webhook's secret")} onClose={onClose}>
        <div className="flex flex-col gap-4">
          <Notice tone="warn" icon={KeyRound}>
            {t("Copy it now: it is shown only once. Your receiver checks each request's signature with it.")}
          </Notice>
          <CodeBlock copy text={create.data.secret} />
          <Button variant="primary" className="self-end" onClick={onClose}>
            {t("Done")}
          </Button>
        </div>
      </Dialog>
    );
  }
  const secret = shape === "slack" ? undefined : textOf(values.secret);
  return (
    <DraftContext value={{ values, change, error: create.error }}>
      <FormDialog
        title={t("Add a webhook")}
        submit={t("Add webhook")}
        busy={create.isPending}
        onSubmit={() => create.mutate(defined({ url: values.url?.trim() ?? "", shape, secret }))}
        onClose={onClose}
      >
        <TextField name="url" label={t("URL")} mono placeholder="https://" hint={t("Only its host is shown again.")} />
        <ChoiceField name="shape" label={t("Shape")} options={shapeLabels(t)} />
        {shape !== "slack" && (
          <TextField
            name="secret"
            label={t("Signing secret")}
            mono
            hint={
              shape === "feishu"
                ? t("The bot's own, if it checks signatures.")
                : t("Leave it empty, and one is made for you.")
            }
          />
        )}
        <DraftError />
      </FormDialog>
    </DraftContext>
  );
}
