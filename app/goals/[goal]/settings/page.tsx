import type { ReactNode } from "react";
import { Settings } from "@/components/features/goal/settings";

export default function SettingsPage(): ReactNode {
  return <Settings />;
}
