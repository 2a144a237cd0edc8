import { type DragEvent, type ClipboardEvent as ReactClipboardEvent, useState } from "react";
import { toast } from "sonner";
import { send, unreachable } from "@/components/data/api";
import { t } from "@/components/language";
import { announceStored, useStored } from "@/components/ui/browser";
import { attachmentsPath } from "@/lib/core/attachments";
import { limits } from "@/lib/core/limits";
import { API_ROOT } from "@/lib/operations/declare";
import type { AttachmentView } from "@/lib/views/attachment";

export function sizeOf(bytes: number): string {
  return bytes < 1e6 ? t("{n} KB", { n: Math.ceil(bytes / 1e3) }) : t("{n} MB", { n: (bytes / 1e6).toFixed(1) });
}

/** Says at once which files the server would refuse, and returns the rest. */
export function acceptable(files: File[]): File[] {
  return files.filter(({ name, size }) => {
    const most = limits.attachmentBytes / 1e6;
    if (size === 0) toast.error(t("{name} is empty, so it was not attached.", { name }));
    else if (size > limits.attachmentBytes)
      toast.error(
        t("{name} has {size}. An attachment may have at most {most} MB.", { name, size: sizeOf(size), most }),
      );
    return size > 0 && size <= limits.attachmentBytes;
  });
}

/** Returns their names on the card. Sending one again adds nothing, so a failed try can be repeated. */
export async function upload(card: string, files: File[]): Promise<string[]> {
  const names: string[] = [];
  for (const file of files) {
    const url = `${API_ROOT}${attachmentsPath(card)}?${new URLSearchParams({ filename: file.name || "file" })}`;
    const { name, redacted }: AttachmentView = await (await send(url, "POST", file)).json().catch(unreachable);
    if (redacted) toast.warning(t("A secret was taken out of {name}.", { name }));
    names.push(name);
  }
  return names;
}

/** By the draft that they go with. They outlast a closed panel or dialog, but not the page. */
const waiting = new Map<string, File[]>();
const none: File[] = [];

function hold(draft: string, files: File[]): void {
  if (files.length > 0) waiting.set(draft, files);
  else waiting.delete(draft);
  announceStored();
}

export const forgetFiles = (draft: string): void => hold(draft, none);

/** Attaches the files of a draft, and gives what a message or an answer has to say of them. */
export async function uploadWaiting(draft: string, card: string | undefined): Promise<{ attachments?: string[] }> {
  const files = waiting.get(draft);
  return card && files ? { attachments: await upload(card, files) } : {};
}

export interface WaitingFiles {
  files: File[];
  add(files: File[]): void;
  remove(file: File): void;
}

/** The files that go with a form once it is sent. */
export function useWaitingFiles(draft: string): WaitingFiles {
  const read = (): File[] => waiting.get(draft) ?? none;
  return {
    files: useStored(read, none),
    add: (files) => hold(draft, [...read(), ...acceptable(files)]),
    remove: (file) =>
      hold(
        draft,
        read().filter((other) => other !== file),
      ),
  };
}

/** A spreadsheet or a document copies its text with a picture of it, and a field is to get the text. */
export function pastedFiles({ clipboardData, target }: ClipboardEvent | ReactClipboardEvent): File[] {
  const isRichText = ["text/plain", "text/html"].every((type) => clipboardData?.types.includes(type));
  const inField = target instanceof Element && target.matches("input, textarea");
  return isRichText && inField ? [] : [...(clipboardData?.files ?? [])];
}

interface FileTarget {
  "data-dropping": true | undefined;
  onPaste(event: ReactClipboardEvent): void;
  onDragOver(event: DragEvent): void;
  onDragLeave(): void;
  onDrop(event: DragEvent): void;
}

/** The props of an element that takes pasted and dropped files. One that lies inside it gets them first. */
export function useFileTarget(onFiles: ((files: File[]) => void) | null): Partial<FileTarget> {
  const [isOver, setOver] = useState(false);
  function take(event: DragEvent | ReactClipboardEvent, files: File[]): void {
    setOver(false);
    if (event.defaultPrevented || files.length === 0) return;
    event.preventDefault();
    onFiles?.(files);
  }
  if (!onFiles) return {};
  return {
    "data-dropping": isOver || undefined,
    onPaste: (event) => take(event, pastedFiles(event)),
    onDragOver(event) {
      if (!event.dataTransfer.types.includes("Files")) return;
      setOver(!event.defaultPrevented);
      event.preventDefault();
    },
    onDragLeave: () => setOver(false),
    onDrop: (event) => take(event, [...event.dataTransfer.files]),
  };
}
