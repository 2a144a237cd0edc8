import { type LucideIcon, Monitor, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import type { Screen } from "@/lib/model/preview";

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  /** One with an icon shows only that. */
  options: { value: Value; label: string; icon?: LucideIcon; className?: string }[];
  onChange: (value: NoInfer<Value>) => void;
}

/** A row of buttons, one of which is pressed. */
export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="flex shrink-0 gap-0.5">
      {options.map((option) => {
        const shared = {
          "aria-pressed": option.value === value,
          className: `aria-pressed:bg-accent-soft aria-pressed:text-accent ${option.className ?? ""}`,
          onClick: () => onChange(option.value),
        };
        return option.icon ? (
          <IconButton key={option.value} label={option.label} icon={option.icon} {...shared} />
        ) : (
          <Button key={option.value} size="sm" variant="ghost" {...shared}>
            {option.label}
          </Button>
        );
      })}
    </fieldset>
  );
}

export function ScreenChoice(props: Pick<ChoiceProps<Screen>, "value" | "onChange">): ReactNode {
  const options: ChoiceProps<Screen>["options"] = [
    { value: "desktop", label: t("Desktop width"), icon: Monitor },
    { value: "phone", label: t("Phone width"), icon: Smartphone },
  ];
  return <Choice label={t("Width")} options={options} {...props} />;
}
