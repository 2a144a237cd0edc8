import type { ReactNode } from "react";
import { Agents } from "@/components/features/agents/agents";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("Agents");

export default function AgentsPage(): ReactNode {
  return <Agents />;
}
