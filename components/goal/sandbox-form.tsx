"use client";

import type { FormEvent, ReactNode } from "react";
import { toast } from "sonner";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useMyRole } from "@/components/people/roles";
import { Button } from "@/components/ui/button";
import { DraftContext, DraftError, TextField, useValues } from "./form";
import { defined, itemsOf, type Values } from "./values";

export function SandboxForm({ goal, stored }: { goal: string; stored: Values }): ReactNode {
  const t = useT();
  const isOwner = useMyRole() === "owner";
  const [values, change] = useValues(stored);
  const save = useWrite("configureGoal", { inline: true, onSuccess: () => toast(t("Saved.")) });
  const untouched = Object.keys(values).every((name) => values[name] === (stored[name] ?? ""));
  function submit(event: FormEvent): void {
    event.preventDefault();
    const sandbox = defined({ read: itemsOf(values["sandbox.read"]), write: itemsOf(values["sandbox.write"]) });
    save.mutate({ goal, sandbox });
  }
  return (
    <DraftContext value={{ values, change, error: save.error }}>
      <form id="sandbox" onSubmit={submit} className="scroll-mt-16 rounded-lg border p-4">
        <fieldset role="none" disabled={!isOwner} className="flex min-w-0 flex-col gap-4">
          <TextField
            name="sandbox.write"
            label={t("They may also write")}
            hint={t("One path a line. A path that does not exist is made as a folder.")}
            mono
            rows={2}
            placeholder="~/.cache/my-tool"
          />
          <TextField
            name="sandbox.read"
            label={t("They may also read")}
            hint={t("Only for what the sandbox hides, such as a cloud's login. One path a line.")}
            mono
            rows={2}
            placeholder="~/.aws"
          />
          <DraftError />
          {isOwner ? (
            <Button type="submit" variant="primary" className="self-end" busy={save.isPending} disabled={untouched}>
              {t("Save paths")}
            </Button>
          ) : (
            <p className="text-muted text-xs">{t("Only an owner can change these.")}</p>
          )}
        </fieldset>
      </form>
    </DraftContext>
  );
}
