import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, File as FileIcon, ImageOff, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { toast } from "sonner";
import { send } from "@/components/data/api";
import { useConnection, writtenReads } from "@/components/data/connection";
import { OperationDialog } from "@/components/data/form";
import { UnlessViewer, useMyRole } from "@/components/data/me";
import { format, t } from "@/components/language";
import { saveFile } from "@/components/ui/browser";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { isPicture } from "@/lib/core/attachments";
import { messageOf } from "@/lib/core/text";
import type { CardView } from "@/lib/operations/replies";
import type { AttachmentView } from "@/lib/views/attachment";
import { acceptable, pastedFiles, sizeOf, upload } from "./files";
import { FilePicker, usePictureUrl } from "./waiting";

const contentOf = async ({ url }: AttachmentView): Promise<Blob> => (await send(url, "GET")).blob();

function download(attachment: AttachmentView): void {
  contentOf(attachment).then(
    (content) => saveFile(attachment.name, new Blob([content], { type: "application/octet-stream" })),
    (error) => toast.error(messageOf(error)),
  );
}

function Picture({ attachment, className }: { attachment: AttachmentView; className: string }): ReactNode {
  const { data, isError } = useQuery({
    queryKey: ["attachment", attachment.sha256],
    queryFn: () => contentOf(attachment),
    staleTime: Infinity,
  });
  const url = usePictureUrl(data);
  if (isError) return <ImageOff aria-hidden className="m-auto size-5 text-faint" />;
  return url && <img src={url} alt={attachment.name} className={className} />;
}

/** A picture opens at full size. Any other file is saved, and never shown by the browser. */
function Tile({ attachment, children }: { attachment: AttachmentView; children?: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { name, bytes, by, at } = attachment;
  const opens = isPicture(attachment);
  return (
    <li className="flex min-w-0 items-center rounded-lg border bg-surface pr-1">
      <button
        type="button"
        title={name}
        aria-label={opens ? t("Show {name}", { name }) : t("Download {name}", { name })}
        onClick={() => (opens ? setOpen(true) : download(attachment))}
        className="flex min-w-0 flex-1 items-center gap-2.5 rounded-lg p-1.5 text-left hover:text-accent"
      >
        <span className="flex h-12 w-16 shrink-0 overflow-hidden rounded border bg-sunken">
          {opens ? (
            <Picture attachment={attachment} className="size-full object-cover" />
          ) : (
            <FileIcon aria-hidden className="m-auto size-5 text-muted" />
          )}
        </span>
        <span className="min-w-0">
          <span className="block truncate font-medium">{name}</span>
          <span className="block truncate text-faint text-xs">
            {sizeOf(bytes)}
            {attachment.redacted && ` · ${t("a secret was taken out")}`}
          </span>
        </span>
      </button>
      {children}
      {isOpen && (
        <Dialog
          wide
          title={name}
          description={t.rich("By {name}, {when}", { name: by, when: <RelativeTime at={at} /> })}
          onClose={() => setOpen(false)}
        >
          <div className="flex flex-col items-end gap-3">
            <Picture attachment={attachment} className="mx-auto max-w-full rounded border" />
            <Button icon={Download} onClick={() => download(attachment)}>
              {t("Download")}
            </Button>
          </div>
        </Dialog>
      )}
    </li>
  );
}

const tiles = "grid grid-cols-[repeat(auto-fill,minmax(15rem,1fr))] gap-2";

export function Attachments({ card }: { card: CardView }): ReactNode {
  if (card.attachments.length === 0) return null;
  return (
    <Section title={t("Attachments")}>
      <ul className={tiles}>
        {card.attachments.map((attachment) => {
          const { name } = attachment;
          return (
            <Tile key={name} attachment={attachment}>
              <UnlessViewer>
                <DialogButton iconOnly icon={Trash2} label={t("Delete {name}", { name })}>
                  <OperationDialog
                    danger
                    operation="detach"
                    base={{ card: card.key, name }}
                    title={t("Delete {name}", { name })}
                    effect={t("Later turns do not get it. It cannot be brought back.")}
                    submit={t("Delete")}
                  />
                </DialogButton>
              </UnlessViewer>
            </Tile>
          );
        })}
      </ul>
    </Section>
  );
}

/** The files that went with a message or an answer. */
export function NoteAttachments({ card, names }: { card: CardView; names: string[] }): ReactNode {
  return (
    <ul className={`${tiles} mt-1.5 whitespace-normal`}>
      {names.map((name) => {
        const attachment = card.attachments.find((one) => one.name === name);
        if (attachment) return <Tile key={name} attachment={attachment} />;
        return (
          <li key={name} className="text-muted text-xs">
            {t("{name} was deleted.", { name })}
          </li>
        );
      })}
    </ul>
  );
}

/** Attaches files to the card at once. Null for a viewer. */
export function useAttach(card: string): ((files: File[]) => void) | null {
  const { refresh } = useConnection();
  const { mutate } = useMutation({
    mutationFn: (files: File[]) => upload(card, files),
    onMutate: () => toast.loading(t("Attaching…")),
    onSuccess: (names, _, id) => toast(t("Attached {names} to {card}.", { names: format.list(names), card }), { id }),
    onError: (error, _, id) => toast.error(messageOf(error), { id }),
    onSettled: () => refresh(...writtenReads),
  });
  function attach(given: File[]): void {
    const files = acceptable(given);
    if (files.length > 0) mutate(files);
  }
  return useMyRole() === "viewer" ? null : attach;
}

/** After a click on plain text, or on the board, a paste goes to no element of the panel's. */
export function useStrayPaste(onFiles: ((files: File[]) => void) | null): void {
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const files = pastedFiles(event);
    if (!event.defaultPrevented && files.length > 0 && !document.querySelector("[role=dialog]")) onFiles?.(files);
  });
  useEffect(() => {
    window.addEventListener("paste", onPaste);
    return () => window.removeEventListener("paste", onPaste);
  }, []);
}

export function AttachToCard({ card }: { card: CardView }): ReactNode {
  const attach = useAttach(card.key);
  return attach && <FilePicker label={t("Attach a file")} title={t("Or paste or drop it here")} onFiles={attach} />;
}
