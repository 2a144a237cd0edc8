import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import { t } from "@/components/language";
import { shortCommit } from "@/lib/core/text";
import { IconButton } from "./button";

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="wrap-anywhere rounded bg-hover px-1 py-px font-mono text-xs">{children}</code>;
}

export function Commit({ id }: { id: string }): ReactNode {
  return (
    <code title={id} className="font-mono text-xs">
      {shortCommit(id)}
    </code>
  );
}

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      toast.error(t("The browser would not copy it. Select the text and copy it yourself."));
    }
  }
  return <IconButton label={copied ? t("Copied") : t("Copy")} icon={copied ? Check : Copy} onClick={copy} />;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with ESC
const terminalCodes = /\u001b\[[0-9;?]*[A-Za-z]/g;

export function plain(output: string): string {
  return output.replace(terminalCodes, "");
}

/** A command, or what one printed. */
export function CodeBlock({ text, copy, className }: { text: string; copy?: boolean; className?: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-start rounded-md border bg-sunken">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className={clsx(
          "wrap-anywhere min-w-0 flex-1 overflow-auto whitespace-pre-wrap p-2.5 font-mono text-xs leading-4.5",
          className ?? "max-h-72",
        )}
      >
        {plain(text)}
      </pre>
      {copy && (
        <span className="p-1">
          <CopyButton text={text} />
        </span>
      )}
    </div>
  );
}
