import { Square, SquareCheck } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { t } from "@/components/language";
import { OutsideLink } from "./button";

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <OutsideLink href={href} title={href}>
      {children}
    </OutsideLink>
  );
}

const Heading = ({ children }: { children?: ReactNode }): ReactNode => <h3>{children}</h3>;

// Fetching an image would tell its host that the card was read, and whatever an agent put in its address.
function ImageLink({ src, alt }: ComponentProps<"img">): ReactNode {
  return <Link href={String(src ?? "")}>{alt ? t("Image: {alt}", { alt }) : t("Image")}</Link>;
}

function TaskMark({ checked }: ComponentProps<"input">): ReactNode {
  const Icon = checked ? SquareCheck : Square;
  return <Icon role="img" aria-label={checked ? t("Done") : t("To do")} className="inline size-3.5 align-[-2px]" />;
}

const components: Components = {
  a: Link,
  img: ImageLink,
  input: TaskMark,
  ...Object.fromEntries(["h1", "h2", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};

/** HTML in it stays text, and nothing is fetched. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
