import type { ReactNode } from "react";
import { titled } from "@/components/language/title";
import { Notifications } from "@/components/notifications/notifications";

export const generateMetadata = titled("Notifications");

export default function NotificationsPage(): ReactNode {
  return <Notifications />;
}
