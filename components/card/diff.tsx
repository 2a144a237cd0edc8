"use client";

import { type ReactNode, useMemo, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { UnlessViewer } from "@/components/people/only";
import { Button } from "@/components/ui/button";
import { Loaded, Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/model/card";
import { SendComments, useComments } from "./diff-comments";
import { DiffFile } from "./diff-file";
import { splitDiff } from "./diff-files";

const BYTES = 1_000_000;
const STEP = 20;

interface Props {
  artifact: string;
  card: CardView;
}

function Files({ artifact, card, text }: Props & { text: string }): ReactNode {
  const t = useT();
  const files = useMemo(() => splitDiff(text), [text]);
  const [shown, setShown] = useState(STEP);
  const comments = useComments(artifact);
  if (files.length === 0) return <p className="text-faint">{t("No file changed.")}</p>;
  return (
    <>
      <UnlessViewer>
        <p className="text-faint text-xs">{t("Choose a line's number to comment on it.")}</p>
      </UnlessViewer>
      {files.slice(0, shown).map((file) => (
        <DiffFile key={file.path} card={card.key} file={file} comments={comments} />
      ))}
      {files.length > shown && (
        <Button size="sm" onClick={() => setShown(shown + STEP)}>
          {t("Show more of the {count} files", { count: files.length })}
        </Button>
      )}
      <SendComments card={card} comments={comments} />
    </>
  );
}

export function Diff({ artifact, card }: Props): ReactNode {
  const t = useT();
  const read = useRead("readArtifact", { id: artifact, length: BYTES }, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <Loaded read={read}>
      {({ text, nextOffset, size }) => (
        <div className="flex flex-col gap-2">
          {nextOffset < size && (
            <Notice tone="warn">{t("This is only the first megabyte. Read the rest in git.")}</Notice>
          )}
          <Files key={artifact} artifact={artifact} card={card} text={text} />
        </div>
      )}
    </Loaded>
  );
}
