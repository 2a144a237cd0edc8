import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Brain, Info, LoaderCircle, ScrollText, Wrench } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { problemOf } from "@/components/data/api";
import { useConnection } from "@/components/data/connection";
import { useRead } from "@/components/data/hooks";
import { format, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock, plain } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyState, Loaded } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import type { Usage } from "@/lib/model/agent";
import type { CardView } from "@/lib/operations/replies";
import { FullOutput } from "./evidence";
import { type Entry, entriesOf, extend, fieldsOf, type Tail, WINDOW } from "./transcript-tail";

const TURNS_STEP = 50;

function Tool({ entry: { name, input, output, failed } }: { entry: Extract<Entry, { type: "tool" }> }): ReactNode {
  const fields = fieldsOf(input);
  const summary = (
    <>
      <Wrench aria-hidden className="size-3 shrink-0" />
      <span className="max-w-60 shrink-0 truncate text-ink">{name}</span>
      <code className="truncate font-mono font-normal">{fields[0]?.[1].slice(0, 200)}</code>
      {failed && <Badge tone="bad">{t("Failed")}</Badge>}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <div className="flex flex-col gap-1.5 pl-4.5">
        {fields.length > 0 && (
          <CodeBlock text={fields.map(([field, value]) => (field ? `${field}: ${value}` : value)).join("\n")} />
        )}
        {output === undefined ? (
          <p className="text-faint text-xs">{t("No result yet.")}</p>
        ) : (
          <CodeBlock text={output || t("It returned nothing.")} />
        )}
      </div>
    </Disclosure>
  );
}

function Line({ entry }: { entry: Entry }): ReactNode {
  switch (entry.type) {
    case "tool":
      return <Tool entry={entry} />;
    case "output":
      return <CodeBlock text={plain(entry.text).trimEnd()} className="max-h-none" />;
    case "message":
      return <p className="wrap-anywhere whitespace-pre-wrap">{entry.text.trim()}</p>;
    case "thinking":
      return (
        <Disclosure
          summary={
            <>
              <Brain aria-hidden className="size-3" /> {t("Thinking")}
            </>
          }
        >
          <p className="wrap-anywhere whitespace-pre-wrap pl-4.5 text-muted italic">{entry.text.trim()}</p>
        </Disclosure>
      );
    case "notice":
      return (
        <p className="wrap-anywhere flex gap-1.5 whitespace-pre-wrap text-faint text-xs">
          <Info role="img" aria-label="Loopboard" className="mt-0.5 size-3 shrink-0" />
          {entry.text}
        </p>
      );
  }
}

function Entries({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <div className="flex flex-col gap-2.5">
      {entries.map((entry) => (
        <Line key={entry.key} entry={entry} />
      ))}
    </div>
  );
}

type LiveTail = Tail & { connection?: string };

function useTail(id: string): UseQueryResult<LiveTail> {
  const { api, client, socket, refresh } = useConnection();
  useEffect(() => {
    const readOn = (): void => refresh("transcript");
    const onGrowth = (grown: { id: string }): void => void (grown.id === id && readOn());
    socket.on("artifact", onGrowth).on("connect", readOn);
    return () => void socket.off("artifact", onGrowth).off("connect", readOn);
  }, [id, socket, refresh]);

  const queryKey = ["transcript", id];
  return useQuery({
    queryKey,
    async queryFn() {
      // A new connection may be to a standby with a file of its own, where the old offset means nothing.
      const connection = socket.id;
      const held = client.getQueryData<LiveTail>(queryKey);
      const tail = held?.connection === connection ? held : undefined;
      try {
        const next = tail && (await api("readArtifact", { id, offset: tail.nextOffset, length: WINDOW }));
        // Rather than fall behind a turn that prints fast, skip to its end.
        const range = next && next.nextOffset >= next.size ? next : await api("readArtifact", { id, offset: -WINDOW });
        return { ...extend(tail, range), connection };
      } catch (error) {
        // A turn is on the board a moment before its first line is written.
        if (problemOf(error as Error).code === "not_found") return { text: "", dropped: 0, cut: false, nextOffset: 0 };
        throw error;
      }
    },
  });
}

function Spent({ inputTokens = 0, outputTokens = 0, costUsd }: Usage): ReactNode {
  const cost = costUsd === undefined ? t("cost unknown") : format.dollars(costUsd);
  return t("{count, number} tokens, {cost}", { count: inputTokens + outputTokens, cost });
}

const asEntries = (text: string): ReactNode => (
  <div className="max-h-[65vh] overflow-y-auto">
    <Entries entries={entriesOf(text).entries} />
  </div>
);

function Log({ id, tail, running }: { id: string; tail: Tail; running: boolean }): ReactNode {
  const { entries, usage } = useMemo(() => entriesOf(tail.text, tail.dropped), [tail]);
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current && entries.length > 0) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [entries]);
  return (
    <div
      ref={box}
      role="log"
      aria-label={t("Transcript")}
      aria-live="off"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 40;
      }}
      className="min-h-0 flex-1 overflow-y-auto p-4"
    >
      {tail.cut && (
        <div className="mb-2 flex items-center justify-between text-faint text-xs">
          {t("Only the end is shown here.")}
          <FullOutput
            artifact={id}
            title={t("The whole transcript")}
            label={t("Read from the start")}
            render={asEntries}
          />
        </div>
      )}
      <Entries entries={entries} />
      <p className="mt-3 flex items-center gap-1.5 text-faint text-xs">
        {running && <LoaderCircle aria-hidden className="size-3 animate-spin" />}
        <span className="flex-1">{running ? t("Working…") : t("The turn has ended.")}</span>
        {usage && <Spent {...usage} />}
      </p>
    </div>
  );
}

function Live({ id, running }: { id: string; running: boolean }): ReactNode {
  return <Loaded read={useTail(id)}>{(tail) => <Log id={id} tail={tail} running={running} />}</Loaded>;
}

/** It follows the latest turn, until a person chooses an earlier one. */
function Turns({ card, latest }: { card: CardView; latest: string }): ReactNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const [limit, setLimit] = useState(TURNS_STEP);
  const { data } = useRead("listTranscripts", { card: card.key, order: "desc", limit }, { keepPrevious: true });
  const id = chosen ?? latest;
  return (
    <>
      {data && data.items.length > 1 && (
        <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2">
          <select
            aria-label={t("Turn")}
            value={id}
            onChange={({ target }) => setChosen(target.value === latest ? null : target.value)}
            className="h-8 min-w-0 flex-1 rounded-md border border-line-strong bg-surface px-2"
          >
            {data.items.map(({ turn, agent, startedAt, artifact }) => (
              <option key={turn} value={artifact}>
                {t("Turn {turn}, by {agent}, {when}", { turn, agent, when: format.dateTime(startedAt) })}
              </option>
            ))}
          </select>
          {data.nextCursor && limit < limits.page && (
            <Button size="sm" onClick={() => setLimit(limits.page)}>
              {t("Earlier turns")}
            </Button>
          )}
        </div>
      )}
      <Live key={id} id={id} running={id === latest && (card.lease?.dispatched ?? false)} />
    </>
  );
}

export function Transcript({ card }: { card: CardView }): ReactNode {
  const { transcript, lease } = card;
  if (transcript) return <Turns key={card.key} card={card} latest={transcript} />;
  return (
    <EmptyState icon={ScrollText} title={t("No transcript")}>
      {lease
        ? t("The server did not start this turn, so it cannot see its output.")
        : t("Move the card to Running, and its agent's work appears here as it happens.")}
    </EmptyState>
  );
}
