import type { ReactNode } from "react";
import { titled } from "@/components/language/title";
import { MemoryPage } from "@/components/memory/memory-page";

export const generateMetadata = titled("Memory");

export default function Memory(): ReactNode {
  return <MemoryPage />;
}
