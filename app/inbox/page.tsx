import type { ReactNode } from "react";
import { Inbox } from "@/components/features/inbox/inbox";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("Inbox");

export default function InboxPage(): ReactNode {
  return <Inbox />;
}
