import { File as FileIcon, Paperclip, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";
import { t } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import { isPicture } from "@/lib/core/attachments";
import { sizeOf, type WaitingFiles } from "./files";

/** Such an address has the board's origin, so only a picture that can hold no script ever gets one. */
export function usePictureUrl(content: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = content && isPicture(content) ? URL.createObjectURL(content) : undefined;
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [content]);
  return url;
}

interface PickerProps extends Omit<ComponentProps<typeof Button>, "children"> {
  label: string;
  iconOnly?: boolean;
  onFiles(files: File[]): void;
}

/** For a phone, or a keyboard, which cannot drop a file. */
export function FilePicker({ label, iconOnly, onFiles, ...button }: PickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = (): void => input.current?.click();
  return (
    <>
      {iconOnly ? (
        <IconButton label={label} icon={Paperclip} onClick={choose} {...button} />
      ) : (
        <Button size="sm" variant="ghost" icon={Paperclip} onClick={choose} {...button}>
          {label}
        </Button>
      )}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

function Chip({ file, onRemove }: { file: File; onRemove(): void }): ReactNode {
  const url = usePictureUrl(file);
  return (
    <li className="flex min-w-0 max-w-full items-center gap-2 rounded-md border bg-sunken py-0.5 pr-0.5 pl-1.5 text-xs">
      {url ? (
        <img src={url} alt="" className="size-6 shrink-0 rounded object-cover" />
      ) : (
        <FileIcon aria-hidden className="size-4 shrink-0 text-muted" />
      )}
      <span className="truncate">{file.name}</span>
      <span className="shrink-0 text-faint">{sizeOf(file.size)}</span>
      <IconButton label={t("Leave out {name}", { name: file.name })} icon={X} onClick={onRemove} />
    </li>
  );
}

/** The files that a form will send. */
export function WaitingList({ files, remove }: WaitingFiles): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul aria-label={t("Files to attach")} className="flex max-h-32 flex-wrap gap-1.5 overflow-y-auto">
      {files.map((file, index) => (
        <Chip key={index} file={file} onRemove={() => remove(file)} />
      ))}
    </ul>
  );
}
