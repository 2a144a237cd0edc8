import { NotebookPen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStrayDrafts } from "@/components/data/drafts";
import { DiscardDraft, DraftText } from "@/components/data/unsent";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Placeholder } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";

/** Text whose form is closed or gone. It shows only while there is some. */
export function DraftsButton({ className }: { className: string }): ReactNode {
  const drafts = useStrayDrafts();
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      {drafts.length > 0 && (
        <button type="button" className={className} onClick={() => setOpen(true)}>
          <NotebookPen aria-hidden className="size-4 shrink-0" />
          <span className="flex-1 text-left">{t("Drafts")}</span>
          <Badge>{drafts.length}</Badge>
        </button>
      )}
      {open && (
        <Dialog
          title={t("Drafts")}
          description={t("Typed in this browser and not sent. Each is back in its form when you open that again.")}
          onClose={close}
        >
          {drafts.length === 0 && <Placeholder>{t("No draft is left.")}</Placeholder>}
          <ul className="divide-y rounded-lg border empty:hidden">
            {drafts.map(([name, { title, href, at, fields }]) => (
              <li key={name} className="px-3 py-2.5">
                <p className="wrap-anywhere text-muted text-xs">
                  <b className="font-medium text-ink">{title}</b> · <RelativeTime at={new Date(at).toISOString()} />
                </p>
                <DraftText fields={fields} />
                <div className="mt-1 flex gap-2">
                  <ButtonLink size="sm" href={href} onClick={close}>
                    {t("Go to its page")}
                  </ButtonLink>
                  <DiscardDraft name={name} />
                </div>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
