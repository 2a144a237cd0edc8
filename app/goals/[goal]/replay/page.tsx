import type { ReactNode } from "react";
import { Replay } from "@/components/features/replay/replay";

export default function ReplayPage(): ReactNode {
  return <Replay />;
}
