import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Fragment, type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { UnlessViewer, useMyRole } from "@/components/data/me";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Loaded, Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/operations/replies";
import { CommentBox, type Comments, OutdatedComments, placeOf, SendComments, useComments } from "./comments";
import { type FileDiff, numberLines, splitDiff } from "./diff-files";
import { OpenLine } from "./editor";
import { type Survivor, Survivors } from "./survivors";

const LINES_STEP = 300;

const rowLooks = { "+": "bg-good-soft", "-": "bg-bad-soft", " ": "", note: "bg-sunken px-2.5 text-faint" };

/** A file's line numbers are one tab stop, and the arrow keys move among them. */
function moveAmongLines(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const all = [...(event.currentTarget.closest("[data-file]")?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
  all[all.indexOf(event.currentTarget) + step]?.focus();
}

interface DiffFileProps {
  card?: string;
  file: FileDiff;
  comments?: Comments;
  survivors?: Survivor[];
}

/** With no card, it is only for reading. */
export function DiffFile({ card, file, comments, survivors }: DiffFileProps): ReactNode {
  const [shown, setShown] = useState(LINES_STEP);
  const readOnly = useMyRole() === "viewer" || !comments;
  const [opened, setOpened] = useState<string | null>(null);
  const lines = useMemo(() => numberLines(file.lines.slice(0, shown)), [file, shown]);
  // The grammars load with the first diff, not with the board.
  const { data: colour } = useQuery({
    queryKey: ["diff colours"],
    queryFn: async () => (await import("./diff-colours")).colourLines,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const coloured = useMemo(() => colour?.(file.path, lines), [colour, file, lines]);
  const first = lines.find(({ number }) => number !== null);

  return (
    <div data-file={file.path} className="overflow-hidden rounded-md border font-mono text-xs">
      <p className="flex items-center gap-2 border-b touch:py-0 bg-sunken px-2.5 py-1.5">
        <span className="wrap-anywhere flex-1 font-medium">{file.path}</span>
        <span className="text-good">+{file.added}</span>
        <span className="text-bad">−{file.removed}</span>
        <UnlessViewer>{card && <OpenLine card={card} path={file.path} lines={lines} />}</UnlessViewer>
      </p>
      <div className="overflow-y-auto leading-4.5 touch:leading-6 sm:max-h-128">
        {lines.map((line, index) => {
          const { sign, text, number } = line;
          const place = placeOf(file.path, line);
          const draft = comments?.drafts[place];
          const at = { number: String(number), path: file.path };
          const name = sign === "-" ? t("removed line {number} of {path}", at) : t("line {number} of {path}", at);
          return (
            <Fragment key={index}>
              <div className={clsx("flex", rowLooks[sign])}>
                {number !== null && (
                  <button
                    type="button"
                    data-line={number}
                    disabled={readOnly}
                    aria-label={t("Comment on {line}", { line: name })}
                    tabIndex={line === first ? 0 : -1}
                    onKeyDown={moveAmongLines}
                    onClick={() => {
                      comments?.write(place, draft ?? "");
                      setOpened(place);
                    }}
                    className="flex w-11 shrink-0 justify-end pr-2 text-faint -outline-offset-2 before:content-[attr(data-line)] enabled:hover:bg-accent enabled:hover:text-on-accent"
                  />
                )}
                <code className="wrap-anywhere flex min-w-0 flex-1 whitespace-pre-wrap pr-2">
                  {sign !== "note" && (
                    <span className={clsx("w-3.5 shrink-0 select-none", sign === "+" ? "text-good" : "text-bad")}>
                      {sign}
                    </span>
                  )}
                  <span className="min-w-0">
                    {coloured?.get(line)?.map((piece, at) => (
                      <span key={at} className={piece.look}>
                        {piece.text}
                      </span>
                    )) ?? text}
                  </span>
                </code>
              </div>
              {sign === "+" && <Survivors survivors={survivors} path={file.path} line={number} />}
              {card && comments && draft !== undefined && (
                <CommentBox place={place} line={name} comments={comments} autoFocus={opened === place}>
                  <OpenLine card={card} path={file.path} lines={lines} index={index} />
                </CommentBox>
              )}
            </Fragment>
          );
        })}
      </div>
      {file.lines.length > shown && (
        <Button size="sm" variant="ghost" className="w-full font-sans" onClick={() => setShown(shown + LINES_STEP)}>
          {t("Show more of its {count} lines", { count: file.lines.length })}
        </Button>
      )}
    </div>
  );
}

const BYTES = 1_000_000;
const FILES_STEP = 20;

interface DiffProps {
  artifact: string;
  card: CardView;
}

interface FilesProps {
  card: CardView;
  text: string;
  survivors?: Survivor[];
}

export function Files({ card, text, survivors }: FilesProps): ReactNode {
  const files = useMemo(() => splitDiff(text), [text]);
  const [shown, setShown] = useState(FILES_STEP);
  const comments = useComments(card.key);
  if (files.length === 0) return <p className="text-faint">{t("No file changed.")}</p>;
  return (
    <>
      <UnlessViewer>
        <p className="text-faint text-xs">{t("Choose a line's number to comment on it.")}</p>
      </UnlessViewer>
      {Object.keys(comments.drafts).length > 0 && <OutdatedComments files={files} comments={comments} />}
      {files.slice(0, shown).map((file) => (
        <DiffFile key={file.path} card={card.key} file={file} comments={comments} survivors={survivors} />
      ))}
      {files.length > shown && (
        <Button size="sm" onClick={() => setShown(shown + FILES_STEP)}>
          {t("Show more of the {count} files", { count: files.length })}
        </Button>
      )}
      <SendComments card={card} comments={comments} />
    </>
  );
}

export function Diff({ artifact, card }: DiffProps): ReactNode {
  const read = useRead("readArtifact", { id: artifact, length: BYTES }, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <Loaded read={read}>
      {({ text, nextOffset, size }) => (
        <div className="flex flex-col gap-2">
          {nextOffset < size && (
            <Notice tone="warn">{t("This is only the first megabyte. Read the rest in git.")}</Notice>
          )}
          <Files key={artifact} card={card} text={text} survivors={card.verdict?.survivors} />
        </div>
      )}
    </Loaded>
  );
}
