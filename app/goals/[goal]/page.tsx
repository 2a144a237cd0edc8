import type { ReactNode } from "react";
import { BoardPage } from "@/components/features/board/board-page";

export default function GoalPage(): ReactNode {
  return <BoardPage />;
}
