import clsx from "clsx";
import { Check, ChevronDown } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { Button } from "./button";

interface MenuProps
  extends Pick<ComponentProps<typeof Button>, "variant" | "icon" | "busy" | "disabled" | "className"> {
  label: string;
  /** For items with hints. It opens leftwards, from a button at the right of the page. */
  wide?: boolean;
  children: ReactNode;
}

/** Its items are rendered, and so fetched, only while it is open. */
export function Menu({ label, wide, children, className, ...button }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        <Button size="sm" className={clsx("max-w-48", className)} {...button}>
          <span className="truncate">{label}</span>
          <ChevronDown aria-hidden className="size-3.5 shrink-0" />
        </Button>
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={wide ? "end" : "start"}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(
            "z-30 max-h-(--radix-dropdown-menu-content-available-height) animate-appear overflow-y-auto rounded-lg border border-line-strong bg-raised p-1 shadow-float outline-none",
            wide ? "w-72" : "min-w-36",
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export interface MenuItemProps {
  label: string;
  icon?: ReactNode;
  hint?: string;
  /** Given where the menu holds a setting, and not a list of actions. */
  checked?: boolean;
  /** It is one way to do the item above it. */
  indented?: boolean;
  disabled?: boolean;
  onSelect: () => void;
}

export function MenuItem({ label, icon, hint, checked, indented, ...item }: MenuItemProps): ReactNode {
  return (
    <Radix.Item
      {...item}
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
      className={clsx(
        "flex cursor-pointer items-start gap-2 rounded px-2 touch:items-center outline-none data-disabled:cursor-default data-highlighted:bg-hover",
        indented ? "py-1 pl-7.5 text-xs" : "py-1.5",
      )}
    >
      {icon && (
        <span aria-hidden className="flex h-lh shrink-0 items-center text-muted *:size-3.5">
          {icon}
        </span>
      )}
      <span className="wrap-anywhere min-w-0 flex-1">
        <span className={clsx("block", item.disabled ? "text-faint" : hint && "font-medium")}>{label}</span>
        {hint && <span className="line-clamp-3 text-faint text-xs">{hint}</span>}
      </span>
      {checked && <Check aria-hidden className="mt-0.75 ml-2 size-3.5 text-accent" />}
    </Radix.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="my-1 border-t" />;
}

interface OptionMenuProps extends Omit<MenuProps, "children"> {
  /** Labels by value. */
  options: Record<string, string>;
  /** The label of a first item, whose value is "". */
  none?: string;
  current?: string;
  onChoose: (value: string) => void;
}

export function OptionMenu({ options, none, current, onChoose, ...menu }: OptionMenuProps): ReactNode {
  return (
    <Menu {...menu}>
      {none && <MenuItem label={none} checked={!current} onSelect={() => onChoose("")} />}
      {Object.entries(options).map(([value, label]) => (
        <MenuItem
          key={value}
          label={label}
          checked={current === undefined ? undefined : value === current}
          onSelect={() => onChoose(value)}
        />
      ))}
    </Menu>
  );
}
