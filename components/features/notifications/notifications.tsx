"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useConnection } from "@/components/data/connection";
import { OwnersOnly } from "@/components/data/me";
import { msg, t } from "@/components/language";
import { Switch } from "@/components/ui/field";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { FormError } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import { type Preference, setPreference, takeUntold, usePreference } from "./notifier";
import { Webhooks } from "./webhooks";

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
