import type { ReactNode } from "react";
import { Overview } from "@/components/features/overview/overview";

export default function OverviewPage(): ReactNode {
  return <Overview />;
}
