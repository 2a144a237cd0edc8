import type { ReactNode } from "react";
import { MemoryPage } from "@/components/features/memory/memory-page";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("Memory");

export default function Memory(): ReactNode {
  return <MemoryPage />;
}
