"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/states";

interface Props {
  title: string;
  advice: string;
  secret: string;
  onClose: () => void;
}

export function SecretDialog({ title, advice, secret, onClose }: Props): ReactNode {
  const t = useT();
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="flex flex-col gap-4">
        <Notice tone="warn" icon={KeyRound}>
          {advice}
        </Notice>
        <CodeBlock copy text={secret} />
        <Button variant="primary" className="self-end" onClick={onClose}>
          {t("I have copied it")}
        </Button>
      </div>
    </Dialog>
  );
}
