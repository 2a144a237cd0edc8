"use client";

import { Check, Lightbulb, Undo2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Diff } from "@/components/card/diff";
import { useRead, useWrite } from "@/components/data/hooks";
import { msg, useT } from "@/components/language";
import { UnlessViewer } from "@/components/people/only";
import { Badge, Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Textarea } from "@/components/ui/field";
import { FormError, Loaded, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { useKey } from "@/components/ui/use-key";
import type { GateView } from "@/lib/model/gate";
import { forgetUnsent, isAboutWork, unsentWith, useNote } from "./unsent";

const kindLabels: Record<string, string> = {
  judgment: msg("Judgment"),
  acceptance: msg("Acceptance"),
  scope: msg("Scope"),
  permission: msg("Permission"),
  publish: msg("Publish"),
  production: msg("Production"),
  private_data: msg("Private data"),
  quota: msg("Quota"),
};

/** The work that a person is asked to accept. */
function Work({ card: key }: { card: string }): ReactNode {
  const t = useT();
  return (
    <Loaded read={useRead("getCard", { card: key })}>
      {(card) => (
        <>
          {card.summary && (
            <p className="wrap-anywhere whitespace-pre-wrap border-line-strong border-l-2 border-dashed pl-3 text-muted italic">
              {t("Claimed: {summary}", { summary: card.summary })}
            </p>
          )}
          {card.verdict?.diffArtifact && (
            <Disclosure
              defaultOpen
              summary={t("The change, in {count, plural, one {# file} other {# files}}", {
                count: card.verdict.files.length,
              })}
            >
              <Diff artifact={card.verdict.diffArtifact} card={card} />
            </Disclosure>
          )}
        </>
      )}
    </Loaded>
  );
}

function Outcome({ gate }: { gate: GateView }): ReactNode {
  const t = useT();
  const { answer, options } = gate;
  if (!answer) return <Notice icon={Undo2}>{t("Withdrawn: it no longer needs an answer.")}</Notice>;
  const label = options.find(({ id }) => id === answer.option)?.label;
  return (
    <Notice tone="good" icon={Check}>
      <p className="whitespace-pre-wrap">
        {label && answer.text ? t("{name}: {value}", { name: label, value: answer.text }) : (label ?? answer.text)}
      </p>
      <p className="text-muted text-xs">
        {t.rich("Answered by {name}, {when}", { name: answer.by, when: <RelativeTime at={answer.at} /> })}
      </p>
    </Notice>
  );
}

interface Props {
  gate: GateView;
  /** The keys 1 to 9 choose an option. Set it on one question of a page. */
  hotkeys?: boolean;
  onAnswered?: (gate: GateView) => void;
}

function AnswerForm({ gate, hotkeys, onAnswered }: Props): ReactNode {
  const t = useT();
  const [text, setText] = useNote(gate);
  const [missing, setMissing] = useState<Error | null>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const work = useRead("getCard", { card: gate.card ?? "" }, { enabled: isAboutWork(gate) && gate.card !== null });
  const diff = isAboutWork(gate) ? work.data?.verdict?.diffArtifact : null;
  const answer = useWrite("answer", {
    inline: true,
    onSuccess(answered) {
      forgetUnsent(gate, diff);
      onAnswered?.(answered);
    },
  });
  const busy = answer.isPending || answer.isSuccess;
  const hasOptions = gate.options.length > 0;
  const invitation = gate.needsOption
    ? t("Add a note to your choice")
    : t("Add a note to your choice, or answer in your own words");

  function send(option?: GateView["options"][number]): void {
    if (!option && gate.needsOption) return;
    const said = unsentWith(gate, diff);
    const lacksText = (!option || option.needsText) && !said;
    setMissing(
      lacksText
        ? new Error(
            option
              ? t("Write your text first, then choose {option}.", { option: option.label })
              : t("Write an answer first."),
          )
        : null,
    );
    if (lacksText) box.current?.focus();
    else if (!busy) answer.mutate({ gate: gate.key, option: option?.id, text: said || undefined });
  }

  useKey(
    (key, event) => {
      const option = hotkeys && gate.options[Number(key) - 1];
      if (!option) return;
      event.preventDefault();
      send(option);
    },
    () => box.current,
  );

  return (
    <>
      {hasOptions && (
        <div className="flex flex-col gap-1.5">
          {gate.options.map((option, index) => (
            <button
              key={option.id}
              type="button"
              disabled={busy}
              aria-keyshortcuts={hotkeys && index < 9 ? String(index + 1) : undefined}
              onClick={() => send(option)}
              className="flex items-center gap-2.5 rounded-md border border-line-strong bg-raised px-3 py-2 text-left shadow-card hover:border-accent hover:bg-accent-soft disabled:opacity-50"
            >
              <span className="wrap-anywhere flex-1">
                <span className="block font-medium">{option.label}</span>
                {option.consequence && <span className="block text-muted text-xs">{option.consequence}</span>}
              </span>
              {hotkeys && index < 9 && <Kbd>{index + 1}</Kbd>}
            </button>
          ))}
        </div>
      )}
      <Textarea
        ref={box}
        rows={2}
        aria-label={t("Your answer")}
        placeholder={hasOptions ? invitation : t("Your answer")}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && send()}
      />
      <FormError error={missing ?? answer.error} />
      {(!hasOptions || text.trim()) && !gate.needsOption && (
        <div className="flex items-center justify-end gap-3">
          {hasOptions && <p className="text-faint text-xs">{t("Text alone approves nothing.")}</p>}
          <Button variant={hasOptions ? "secondary" : "primary"} busy={busy} onClick={() => send()}>
            {t("Send answer")}
          </Button>
        </div>
      )}
    </>
  );
}

/** One gate, with all that is needed to answer it. It has no frame of its own. */
export function Question(props: Props): ReactNode {
  const t = useT();
  const { gate } = props;
  const open = gate.status === "open";
  const showsCommand = ["permission", "publish", "production"].includes(gate.kind);
  const blocks = gate.blocksGoal ? t("the whole goal") : gate.cards.join(", ");
  return (
    <div data-gate={gate.key} className="flex min-w-0 flex-col gap-3">
      <div>
        <div className="mb-1.5 flex flex-wrap items-center gap-x-2 gap-y-1 text-faint text-xs">
          <Badge tone={open ? "warn" : "neutral"}>{t(kindLabels[gate.kind] ?? gate.kind)}</Badge>
          <p>
            {t.rich("Asked by {name}, {when}", { name: gate.askedBy, when: <RelativeTime at={gate.askedAt} /> })}
            {open && blocks && ` · ${t("holds {what}", { what: blocks })}`}
          </p>
        </div>
        <h3 className="wrap-anywhere whitespace-pre-wrap font-medium text-base">{gate.question}</h3>
      </div>
      {gate.context &&
        (showsCommand ? (
          <CodeBlock text={gate.context} className={gate.kind === "permission" ? "max-h-none" : "max-h-96"} />
        ) : (
          <p className="wrap-anywhere max-h-72 overflow-y-auto whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2">
            {gate.context}
          </p>
        ))}
      {open && isAboutWork(gate) && gate.card && <Work card={gate.card} />}
      {open && gate.recommendation && (
        <Notice tone="accent" icon={Lightbulb}>
          <b className="font-medium">{t("Recommended:")}</b> {gate.recommendation}
        </Notice>
      )}
      {open ? (
        <UnlessViewer>
          <AnswerForm key={gate.key} {...props} />
        </UnlessViewer>
      ) : (
        <Outcome gate={gate} />
      )}
    </div>
  );
}
