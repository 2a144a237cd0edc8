import type { ReactNode } from "react";
import { t } from "@/components/language";
import { Field } from "@/components/ui/field";

export function PreviewFields(): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-[3fr_2fr]">
      <Field
        name="preview.command"
        label={t("Preview command")}
        mono
        rows={1}
        hint={t("Serves the app on $PORT. Empty means no previews and no pictures.")}
      />
      <Field
        name="preview.pages"
        list="lines"
        label={t("Pages to photograph")}
        mono
        rows={1}
        placeholder="/"
        hint={t("Paths, one a line. Each card is shown before and after.")}
      />
    </div>
  );
}
