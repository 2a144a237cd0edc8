"use client";

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useConnection } from "@/components/data/connection";
import { useExplain } from "@/components/language";
import { Button } from "@/components/ui/button";

const formats = [
  ["markdown", "Markdown"],
  ["csv", "CSV"],
  ["html", "HTML"],
] as const;

export function ExportButtons({ goal }: { goal: string }): ReactNode {
  const explain = useExplain();
  const { api } = useConnection();
  const download = useMutation({
    mutationFn: (format: (typeof formats)[number][0]) => api("exportEfficiency", { goal, format }),
    onError: (error) => toast.error(explain(error)),
    onSuccess({ filename, mediaType, content }) {
      const href = URL.createObjectURL(new Blob([content], { type: mediaType }));
      Object.assign(document.createElement("a"), { href, download: filename }).click();
      URL.revokeObjectURL(href);
    },
  });
  return formats.map(([format, label]) => (
    <Button key={format} size="sm" icon={Download} onClick={() => download.mutate(format)}>
      {label}
    </Button>
  ));
}
