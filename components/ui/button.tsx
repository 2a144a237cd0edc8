import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

const variants = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  secondary: "border-line-strong bg-raised shadow-card hover:bg-hover",
  ghost: "border-transparent text-muted hover:bg-hover hover:text-ink",
  danger: "border-line-strong bg-raised text-bad shadow-card hover:bg-bad-soft",
};

const sizes = { sm: "h-7 gap-1.5 px-2 text-xs", md: "h-8 gap-1.5 px-3 text-sm", icon: "size-7" };

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
}

function classesOf({ variant = "secondary", size = "md" }: Look, className?: string): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center whitespace-nowrap rounded-md border font-medium transition-colors",
    "touch:min-h-11 disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
    className,
  );
}

type ButtonProps = Look & ComponentProps<"button"> & { busy?: boolean };

export function Button({ variant, size, icon, busy, disabled, className, children, ...rest }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button type="button" disabled={disabled || busy} className={classesOf({ variant, size }, className)} {...rest}>
      {Icon && <Icon aria-hidden className={clsx("size-3.5", busy && "animate-spin")} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="ghost" size="icon" aria-label={label} title={label} {...rest} />;
}

type LinkProps = Look & ComponentProps<typeof Link>;

export function ButtonLink({ variant, size, icon: Icon, className, children, ...rest }: LinkProps): ReactNode {
  return (
    <Link className={classesOf({ variant, size }, className)} {...rest}>
      {Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </Link>
  );
}

/** Every page is rendered for its request, so fetching one ahead would cost the server a render and save none. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

/** It opens in a new tab, which is not told where it came from. Its text is its address unless one is given. */
export function OutsideLink({ className, children, ...rest }: ComponentProps<"a">): ReactNode {
  return (
    <a target="_blank" rel="noreferrer" className={clsx("wrap-anywhere text-accent underline", className)} {...rest}>
      {children ?? rest.href}
    </a>
  );
}
