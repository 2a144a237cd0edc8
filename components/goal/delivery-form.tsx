"use client";

import type { FormEvent, ReactNode } from "react";
import { toast } from "sonner";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import type { Script } from "@/lib/model/settings";
import { DraftContext, DraftError, TextField, useValues } from "./form";
import { defined, textOf, type Values } from "./values";

export function DeliveryForm({ goal, stored }: { goal: string; stored: Values }): ReactNode {
  const t = useT();
  const [values, change] = useValues(stored);
  const save = useWrite("configureGoal", { inline: true, onSuccess: () => toast(t("Saved.")) });
  const untouched = Object.keys(values).every((name) => values[name] === (stored[name] ?? ""));
  const script = (name: string): Script => defined({ command: textOf(values[`${name}.command`]) });
  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate({ goal, release: script("release"), deploy: script("deploy") });
  }
  return (
    <DraftContext value={{ values, change, error: save.error }}>
      <form id="delivery" onSubmit={submit} className="flex scroll-mt-16 flex-col gap-4 rounded-lg border p-4">
        <TextField
          name="release.command"
          label={t("Release command")}
          mono
          rows={1}
          placeholder="npm ci && npm publish"
        />
        <TextField name="deploy.command" label={t("Deploy command")} mono rows={1} placeholder="./scripts/deploy.sh" />
        <DraftError />
        <Button type="submit" variant="primary" className="self-end" busy={save.isPending} disabled={untouched}>
          {t("Save commands")}
        </Button>
      </form>
    </DraftContext>
  );
}
