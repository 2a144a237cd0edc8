import { ArrowDown, Check, Lightbulb, Undo2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";
import { FormProvider } from "react-hook-form";
import { type Drafts, textOf, useDrafts } from "@/components/data/drafts";
import { act, useRead } from "@/components/data/hooks";
import { UnlessViewer, useMyRole } from "@/components/data/me";
import { Unsent } from "@/components/data/unsent";
import { useOperation } from "@/components/data/use-form";
import { forgetFiles, uploadWaiting, useFileTarget, useWaitingFiles } from "@/components/features/attachments/files";
import { FilePicker, WaitingList } from "@/components/features/attachments/waiting";
import { commentsDraft, unsentComments } from "@/components/features/diff/comments";
import { Diff } from "@/components/features/diff/diff";
import { Pictures } from "@/components/features/preview/pictures";
import { PreviewButton } from "@/components/features/preview/preview";
import { msg, t } from "@/components/language";
import { Badge, Kbd } from "@/components/ui/badge";
import { isInSight, useKey } from "@/components/ui/browser";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Markdown } from "@/components/ui/markdown";
import { FormError, Loaded, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { GateView } from "@/lib/operations/replies";
import { noteDraft, useClosedWithNote, useCursor } from "./cursor";
import { DeliveryReview } from "./delivery-review";
import { EditPlan } from "./edit-plan";

export const isAboutWork = ({ kind }: GateView): boolean => kind === "acceptance" || kind === "scope";

const noteOf = (drafts: Drafts, gate: GateView): string => textOf(drafts.read(noteDraft(gate)).text?.value).trim();

/** All that goes with an answer: the note, and the comments on the diff that the question shows. */
export function unsentWith(drafts: Drafts, gate: GateView, note: string = noteOf(drafts, gate)): string {
  const comments = gate.card && isAboutWork(gate) ? unsentComments(drafts, gate.card) : [];
  return [note, ...comments].join("\n\n").trim();
}

/** Attaches the files that were added to an answer. */
export const filesWith = (gate: GateView): Promise<{ attachments?: string[] }> =>
  uploadWaiting(noteDraft(gate), gate.cards[0]);

export function forgetUnsent(drafts: Drafts, gate: GateView): void {
  forgetFiles(noteDraft(gate));
  drafts.forget(noteDraft(gate), ...(gate.card && isAboutWork(gate) ? [commentsDraft(gate.card)] : []));
}

export const kindLabels: Record<string, string> = {
  judgment: msg("Judgment"),
  acceptance: msg("Acceptance"),
  scope: msg("Scope"),
  permission: msg("Permission"),
  publish: msg("Publish"),
  production: msg("Production"),
  private_data: msg("Private data"),
  quota: msg("Quota"),
};

/** On a phone a diff scrolls with the page, and may be long. */
function ToTheAnswer({ className }: { className: string }): ReactNode {
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={ArrowDown}
      className={`${className} sm:hidden`}
      onClick={({ currentTarget }) => currentTarget.closest("[data-gate]")?.scrollIntoView({ block: "end" })}
    >
      {t("To the answer")}
    </Button>
  );
}

/** The work that a person is asked to accept. */
function Work({ card: key }: { card: string }): ReactNode {
  // The panel has that button already.
  const isInPanel = useSearchParams().get("card") === key;
  return (
    <Loaded read={useRead("getCard", { card: key })}>
      {(card) => (
        <>
          {card.summary && (
            <p className="wrap-anywhere whitespace-pre-wrap border-line-strong border-l-2 border-dashed pl-3 text-muted italic">
              {t("Claimed: {summary}", { summary: card.summary })}
            </p>
          )}
          <Pictures pictures={card.verdict?.pictures} />
          {!isInPanel && <PreviewButton card={card} className="self-start" />}
          {card.verdict?.diffArtifact && (
            <div className="relative">
              <ToTheAnswer className="absolute top-0 right-0" />
              <Disclosure
                defaultOpen
                summary={t("The change, in {count, plural, one {# file} other {# files}}", {
                  count: card.verdict.files.length,
                })}
              >
                <Diff artifact={card.verdict.diffArtifact} card={card} />
              </Disclosure>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function Outcome({ gate }: { gate: GateView }): ReactNode {
  const { answer, options } = gate;
  if (gate.status === "suspended")
    return <Notice>{t("Its goal has ended. It is asked again if the goal is resumed.")}</Notice>;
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

/** The note of a question that someone else answered, or that was withdrawn. */
function UnsentNote({ gate }: { gate: GateView }): ReactNode {
  const drafts = useDrafts();
  // This person's own answer may be heard of before its reply, or without one.
  useEffect(() => {
    if (gate.answer?.text && gate.answer.text === unsentWith(drafts, gate)) forgetUnsent(drafts, gate);
  }, [drafts, gate]);
  return <Unsent name={noteDraft(gate)} />;
}

interface QuestionProps {
  gate: GateView;
  /** The keys 1 to 9 choose an option. Set it on one question of a page. */
  hotkeys?: boolean;
  onAnswered?: (gate: GateView) => void;
}

function AnswerForm({ gate, hotkeys, onAnswered }: QuestionProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const choices = useRef<HTMLDivElement>(null);
  const drafts = useDrafts();
  const form = useOperation("answer", {
    draft: noteDraft(gate),
    title: gate.question,
    send: async (input) => act("answer", { ...input, ...(await filesWith(gate)) }),
    onSuccess(answered) {
      forgetUnsent(drafts, gate);
      onAnswered?.(answered);
    },
  });
  const busy = form.busy || form.write.isSuccess;
  const waiting = useWaitingFiles(noteDraft(gate));
  const [isEditingPlan, setEditingPlan] = useState(false);
  const hasFiles = waiting.files.length > 0;
  const hasOptions = gate.options.length > 0;
  const invitation = gate.needsOption
    ? t("Add a note to your choice")
    : t("Add a note to your choice, or answer in your own words");

  function send(option?: GateView["options"][number]): void {
    if (!option && gate.needsOption) return;
    const text = unsentWith(drafts, gate, form.values.text ?? "");
    if (gate.isPlan && option?.needsText) setEditingPlan(true);
    else if (!text && (option ? option.needsText : !hasFiles)) {
      const message = option
        ? t("Write your text first, then choose {option}.", { option: option.label })
        : t("Write an answer first.");
      form.fields.setError("text", { message }, { shouldFocus: true });
    } else if (!busy) form.write.mutate({ gate: gate.key, option: option?.id, text: text || undefined });
  }

  useKey(
    (key, event) => {
      const option = hotkeys && gate.options[Number(key) - 1];
      if (!option) return;
      event.preventDefault();
      const button = choices.current?.children[Number(key) - 1];
      if (isInSight(button)) send(option);
      else button?.scrollIntoView({ block: "center" });
    },
    () => box.current,
  );

  return (
    <>
      {hasOptions && (
        <div ref={choices} className="flex flex-col gap-1.5">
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
      <div ref={box} className="flex flex-col gap-2">
        <div className="relative">
          <FormProvider {...form.fields}>
            <Field
              name="text"
              hideLabel
              rows={2}
              label={t("Your answer")}
              className="[&_textarea]:pr-9 touch:[&_textarea]:pr-12"
              placeholder={hasOptions ? invitation : t("Your answer")}
              onKeyDown={(event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && send()}
            />
          </FormProvider>
          {gate.cards.length > 0 && (
            <FilePicker
              iconOnly
              label={t("Add a file to the answer")}
              className="absolute top-1 right-1"
              onFiles={waiting.add}
            />
          )}
        </div>
        <WaitingList {...waiting} />
      </div>
      <FormError error={form.error} />
      {isEditingPlan && (
        <EditPlan
          gate={gate}
          upload={() => filesWith(gate)}
          onAnswered={(answered) => {
            forgetFiles(noteDraft(gate));
            onAnswered?.(answered);
          }}
          onClose={() => setEditingPlan(false)}
        />
      )}
      {(!hasOptions || form.values.text || hasFiles) && !gate.needsOption && (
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
export function Question(props: QuestionProps): ReactNode {
  const { gate } = props;
  const open = gate.status === "open";
  const { add } = useWaitingFiles(noteDraft(gate));
  const takesFiles = useMyRole() !== "viewer" && open && gate.cards.length > 0;
  const showsCommand = ["permission", "publish", "production"].includes(gate.kind);
  const blocks = gate.blocksGoal ? t("the whole goal") : gate.cards.join(", ");
  return (
    <div data-gate={gate.key} className="flex min-w-0 flex-col gap-3" {...useFileTarget(takesFiles ? add : null)}>
      <div>
        <div className="mb-1.5 flex flex-wrap items-center gap-x-2 gap-y-1 text-faint text-xs">
          <Badge tone={open ? "warn" : "neutral"}>
            {gate.isPlan ? t("Plan first") : t(kindLabels[gate.kind] ?? gate.kind)}
          </Badge>
          <p>
            {t.rich("Asked by {name}, {when}", { name: gate.askedBy, when: <RelativeTime at={gate.askedAt} /> })}
            {open && blocks && ` · ${t("holds {what}", { what: blocks })}`}
          </p>
        </div>
        <h3 className="wrap-anywhere whitespace-pre-wrap font-medium text-base">{gate.question}</h3>
      </div>
      {gate.review && (
        <div className="relative">
          {open && <ToTheAnswer className="absolute -top-3.5 right-0" />}
          <DeliveryReview gate={gate.key} review={gate.review} />
        </div>
      )}
      {gate.isPlan && (
        <div className="rounded-md border bg-sunken px-3 py-2">
          <Markdown text={gate.context ?? ""} />
        </div>
      )}
      {gate.context &&
        !gate.isPlan &&
        (showsCommand ? (
          <CodeBlock text={gate.context} className={gate.kind === "permission" ? "max-h-none" : "max-h-96"} />
        ) : (
          <p className="wrap-anywhere overflow-y-auto sm:max-h-72 whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2">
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
        <>
          <Outcome gate={gate} />
          <UnsentNote gate={gate} />
        </>
      )}
    </div>
  );
}

export function QuestionByKey({
  gateKey,
  ...rest
}: { gateKey: string } & Omit<ComponentProps<typeof Question>, "gate">): ReactNode {
  return <Loaded read={useRead("getGate", { gate: gateKey })}>{(gate) => <Question gate={gate} {...rest} />}</Loaded>;
}

/** A card's open questions. The number keys answer one of them. */
export function OpenQuestions({ gates, onAllAnswered }: { gates: string[]; onAllAnswered?: () => void }): ReactNode {
  const [answered, setAnswered] = useState<string[]>([]);
  const waiting = gates.filter((key) => !answered.includes(key));
  function onAnswered({ key }: { key: string }): void {
    setAnswered([...answered, key]);
    if (waiting.length === 1) onAllAnswered?.();
  }
  const list = useRef<HTMLDivElement>(null);
  const cursor = useCursor(waiting, () => list.current);
  const shown = [...useClosedWithNote(gates), ...gates];
  return (
    <div ref={list} className="flex flex-col gap-3 empty:hidden">
      {shown.map((key) => (
        <div key={key} className="rounded-lg border p-3.5 max-sm:-mx-2 max-sm:p-2.5">
          <QuestionByKey gateKey={key} hotkeys={key === cursor.current} onAnswered={onAnswered} />
        </div>
      ))}
    </div>
  );
}
