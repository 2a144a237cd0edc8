import type { ReactNode } from "react";
import { LoopPage } from "@/components/features/loop/loop-page";

export default function Loop(): ReactNode {
  return <LoopPage />;
}
