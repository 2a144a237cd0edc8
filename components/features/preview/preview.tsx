import { useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { AppWindow, CircleAlert, CircleStop, ExternalLink, Play, RotateCw, Unplug } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { keyOf, useRead, useWrite } from "@/components/data/hooks";
import { useMyRole } from "@/components/data/me";
import { LiveDiff } from "@/components/features/diff/live-diff";
import { t } from "@/components/language";
import { Button, ButtonLink, IconButton } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { EmptyState, ErrorState, Loading } from "@/components/ui/states";
import { pagesOf, type Screen } from "@/lib/model/preview";
import type { OutputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";
import { Choice, ScreenChoice } from "./choice";
import { Frame, pageAt, useReachable } from "./frame";

type Status = OutputOf<"getPreview">;

const POLL_MS = 1000;

function Log({ log }: { log: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useEffect(() => {
    if (log && isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [log]);
  return (
    <div
      ref={box}
      className="min-h-0 flex-1 overflow-y-auto p-3"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        isAtEnd.current = scrollTop + clientHeight > scrollHeight - 40;
      }}
    >
      <CodeBlock text={log.trimEnd() || t("It printed nothing.")} copy className="max-h-none" />
    </div>
  );
}

interface EndedProps {
  goal: string;
  preview: Status;
  onStart(): void;
}

function Ended({ goal, preview: { status, detail, log }, onStart }: EndedProps): ReactNode {
  const failed = status === "failed";
  const actions = (
    <>
      <Button variant="primary" icon={Play} onClick={onStart}>
        {t("Start it again")}
      </Button>
      {failed && <ButtonLink href={`/goals/${goal}/settings#preview`}>{t("Change the command")}</ButtonLink>}
    </>
  );
  return (
    <EmptyState
      icon={failed ? CircleAlert : CircleStop}
      title={failed ? t("The app is not running") : t("The preview has stopped")}
      actions={actions}
    >
      <p>{detail}</p>
      {failed && log && (
        <div className="mt-3 text-left">
          <CodeBlock text={log.trimEnd().split("\n").slice(-12).join("\n")} />
        </div>
      )}
    </EmptyState>
  );
}

function Running({ urls, pages, onStop }: { urls: string[]; pages: string[]; onStop(): void }): ReactNode {
  const { url, retry } = useReachable(urls);
  const [screen, setScreen] = useState<Screen>(() => (innerWidth < 768 ? "phone" : "desktop"));
  const [{ path, loads }, setVisit] = useState({ path: pages[0] ?? "/", loads: 0 });
  const [typed, setTyped] = useState(path);
  const list = useId();
  const load = (): void => setVisit({ path: typed, loads: loads + 1 });
  if (url === undefined) return <Loading />;
  if (url === null) {
    return (
      <EmptyState
        icon={Unplug}
        title={t("This browser cannot reach the preview")}
        actions={<Button onClick={retry}>{t("Try again")}</Button>}
      >
        {t(
          "The app is running, but nothing answers at {address}. Have your proxy or firewall pass that to Loopboard, or set LOOPBOARD_PREVIEW_URL to an address that does.",
          { address: new URL(urls[0] ?? "").origin },
        )}
      </EmptyState>
    );
  }
  return (
    <>
      <div className="flex shrink-0 items-center gap-0.5 border-b p-1.5">
        <Input
          mono
          aria-label={t("Page")}
          list={list}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key }) => key === "Enter" && load()}
          className="mr-1 flex-1"
        />
        <datalist id={list}>
          {pages.map((page) => (
            <option key={page} value={page} />
          ))}
        </datalist>
        <IconButton label={t("Load the page")} icon={RotateCw} onClick={load} />
        <ScreenChoice value={screen} onChange={setScreen} />
        <ButtonLink
          variant="ghost"
          size="icon"
          icon={ExternalLink}
          href={pageAt(url, path)}
          target="_blank"
          rel="noreferrer"
          aria-label={t("Open in a new tab")}
          title={t("Open in a new tab")}
        />
        <IconButton label={t("Stop the preview")} icon={CircleStop} onClick={onStop} />
      </div>
      <Frame key={loads} url={pageAt(url, path)} screen={screen} />
    </>
  );
}

function Preview({ card, pages }: { card: CardView; pages: string[] }): ReactNode {
  const input = { card: card.key, from: location.origin };
  const client = useQueryClient();
  const onSuccess = (preview: Status): void => void client.setQueryData(keyOf("getPreview", input), preview);
  const [start, stop] = [useWrite("startPreview", { inline: true, onSuccess }), useWrite("stopPreview", { onSuccess })];
  const { data: preview } = useRead("getPreview", input, { enabled: start.isSuccess, refetchInterval: POLL_MS });
  const begin = (): void => start.mutate({ ...input, wait: false });
  const beginOnce = useEffectEvent(begin);
  useEffect(() => beginOnce(), []);

  // On a wide screen the app is always in view, with one of the others beside it.
  const [part, setPart] = useState<"app" | "changes" | "log">(() => (innerWidth < 1024 ? "app" : "changes"));
  let app = <Loading label={t("Starting the app")} />;
  if (start.error) app = <ErrorState error={start.error} title={t("The app is not running")} onRetry={begin} />;
  else if (start.isSuccess && preview?.status === "running")
    app = <Running urls={preview.urls} pages={pages} onStop={() => stop.mutate({ card: card.key })} />;
  else if (start.isSuccess && preview && preview.status !== "starting")
    app = <Ended goal={card.goal} preview={preview} onStart={begin} />;

  const pane = "flex min-h-0 min-w-0 flex-col overflow-y-auto rounded-md border";
  return (
    <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[auto_1fr] gap-x-3 gap-y-2 lg:grid-cols-[1fr_min(30rem,36%)]">
      <div className="lg:col-start-2">
        <Choice
          label={t("Show")}
          value={part}
          onChange={setPart}
          options={[
            { value: "app", label: t("App"), className: "lg:hidden" },
            { value: "changes", label: t("Changes") },
            { value: "log", label: t("Log") },
          ]}
        />
      </div>
      <div className={clsx(pane, "lg:col-start-1 lg:row-span-2 lg:row-start-1", part !== "app" && "max-lg:hidden")}>
        {app}
      </div>
      <div className={clsx(pane, "lg:col-start-2", part === "app" && "max-lg:hidden")}>
        {part === "log" ? <Log log={preview?.log ?? ""} /> : <LiveDiff card={card} />}
      </div>
    </div>
  );
}

/** Runs the card's app and shows it beside the diff. It is there only for an open card of a goal with a preview. */
export function PreviewButton({ card, className }: { card: CardView; className: string }): ReactNode {
  const goal = useRead("getGoal", { goal: card.goal }).data;
  const isOpen = card.column !== "done" && card.column !== "dropped";
  if (useMyRole() === "viewer" || !goal?.preview || !goal.workspace || card.role || !isOpen) return null;
  return (
    <DialogButton size="sm" icon={AppWindow} label={t("Preview")} className={className}>
      <Dialog full title={t("Preview of {card}", { card: card.key })}>
        <Preview card={card} pages={pagesOf(goal.preview)} />
      </Dialog>
    </DialogButton>
  );
}
