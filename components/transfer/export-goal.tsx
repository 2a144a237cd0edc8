"use client";

import { useMutation } from "@tanstack/react-query";
import { Download, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { unreachable } from "@/components/data/api";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { FormError, Notice } from "@/components/ui/states";
import { requestFile } from "./request";

/** Not a plain link, which would save a refusal as if it were the file. */
async function download(goal: string): Promise<void> {
  const response = await requestFile(`/goals/${goal}/archive`);
  const link = document.createElement("a");
  link.download = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? goal;
  link.href = URL.createObjectURL(await response.blob().catch(unreachable));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function ExportGoal({ goal }: { goal: string }): ReactNode {
  const t = useT();
  const saving = useMutation({ mutationFn: download });
  return (
    <Section
      title={t("Take it to another install")}
      description={t("One file with its cards, history, proof, memories and commits. Load it there from New goal.")}
      actions={
        <Button icon={Download} busy={saving.isPending} onClick={() => saving.mutate(goal)}>
          {t("Export the goal")}
        </Button>
      }
    >
      <Notice icon={Lock}>
        {t(
          "The file holds your private data: the code with its history, transcripts, private evidence and the hidden check. It holds none of Loopboard's tokens.",
        )}
      </Notice>
      <FormError error={saving.error} />
    </Section>
  );
}
