import type { ReactNode } from "react";
import { Efficiency } from "@/components/features/efficiency/efficiency";

export default function EfficiencyPage(): ReactNode {
  return <Efficiency />;
}
