import type { ReactNode } from "react";
import { Notifications } from "@/components/features/notifications/notifications";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("Notifications");

export default function NotificationsPage(): ReactNode {
  return <Notifications />;
}
