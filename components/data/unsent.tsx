import type { ReactNode } from "react";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/code";
import { Notice } from "@/components/ui/states";
import { type DraftFields, textOf, typedIn, useDrafts, useFromDrafts, useShowsDraft } from "./drafts";
import type { Clash } from "./use-draft";

export function DraftText({ fields }: { fields: DraftFields }): ReactNode {
  const typed = typedIn(fields);
  return typed.map(({ label, value }, index) => (
    <div key={index} className="flex items-start gap-1">
      <div className="min-w-0 flex-1 py-1">
        {typed.length > 1 && <p className="whitespace-pre-wrap text-faint text-xs">{label}</p>}
        <p className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap">{textOf(value)}</p>
      </div>
      <CopyButton text={textOf(value)} />
    </div>
  ));
}

export function DiscardDraft({ name }: { name: string }): ReactNode {
  const drafts = useDrafts();
  return (
    <Button size="sm" onClick={() => drafts.forget(name)}>
      {t("Discard")}
    </Button>
  );
}

/** It stands where a form was, once there is nothing left to send its text to. */
export function Unsent({ name, className }: { name: string; className?: string }): ReactNode {
  const fields = useFromDrafts((drafts) => drafts[name]?.fields ?? {});
  useShowsDraft(name);
  if (typedIn(fields).length === 0) return null;
  return (
    <div className={className}>
      <Notice tone="warn">
        <p className="font-medium">{t("What you wrote was not sent.")}</p>
        <DraftText fields={fields} />
        <DiscardDraft name={name} />
      </Notice>
    </div>
  );
}

/** The form is not sent until each is settled. */
export function Clashes({ clashes }: { clashes: Clash[] }): ReactNode {
  return clashes.map(({ name, label, theirs, keep }) => (
    <fieldset key={name} aria-label={t("{field} has changed", { field: label })} className="min-w-0">
      <Notice tone="warn">
        <p role="alert">{t("Someone changed “{field}” while you were writing. It now says:", { field: label })}</p>
        <p className="mt-1 whitespace-pre-wrap font-medium">{theirs || t("(nothing)")}</p>
        <div className="mt-2 flex gap-2">
          <Button size="sm" onClick={() => keep("mine")}>
            {t("Keep mine")}
          </Button>
          <Button size="sm" onClick={() => keep("theirs")}>
            {t("Keep theirs")}
          </Button>
        </div>
      </Notice>
    </fieldset>
  ));
}
