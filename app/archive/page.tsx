import type { ReactNode } from "react";
import { ArchivedGoals } from "@/components/features/goal/archived";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("Archived goals");

export default function ArchivePage(): ReactNode {
  return <ArchivedGoals />;
}
