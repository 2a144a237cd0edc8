import type { ReactNode } from "react";
import { NewGoal } from "@/components/features/goal/new-goal";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("New goal");

export default function NewGoalPage(): ReactNode {
  return <NewGoal />;
}
