"use client";

import { Maximize2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";

const PAGE_BYTES = 100_000;

interface Props {
  artifact: string;
  title: string;
  label?: string;
  render?: (text: string) => ReactNode;
}

function Pages({ artifact, render }: Props): ReactNode {
  const t = useT();
  // Pages end on whole lines, so the way back is the list of where each one began.
  const [starts, setStarts] = useState([0]);
  const read = useRead("readArtifact", { id: artifact, offset: starts.at(-1), length: PAGE_BYTES });
  return (
    <Loaded read={read}>
      {({ text, offset, nextOffset, size }) => (
        <div key={offset} className="flex flex-col gap-3">
          {render ? render(text) : <CodeBlock text={text || t("It printed nothing.")} copy className="max-h-[65vh]" />}
          {(offset > 0 || nextOffset < size) && (
            <div className="flex items-center justify-end gap-2 text-faint text-xs">
              {t("{from} to {to} of {size} kB", {
                from: Math.round(offset / 1000),
                to: Math.round(nextOffset / 1000),
                size: Math.round(size / 1000),
              })}
              <Button size="sm" disabled={starts.length === 1} onClick={() => setStarts(starts.slice(0, -1))}>
                {t("Back")}
              </Button>
              <Button size="sm" disabled={nextOffset >= size} onClick={() => setStarts([...starts, nextOffset])}>
                {t("Next")}
              </Button>
              <Button size="sm" disabled={nextOffset >= size} onClick={() => setStarts([...starts, -PAGE_BYTES])}>
                {t("End")}
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}

/** A button that opens a whole artifact, a page at a time. */
export function FullOutput(props: Props): ReactNode {
  const t = useT();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" variant="ghost" icon={Maximize2} onClick={() => setOpen(true)}>
        {props.label ?? t("Full output")}
      </Button>
      {open && (
        <Dialog wide title={props.title} onClose={() => setOpen(false)}>
          <Pages {...props} />
        </Dialog>
      )}
    </>
  );
}
