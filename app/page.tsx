import type { ReactNode } from "react";
import { Home } from "@/components/features/shell/home";

export default function HomePage(): ReactNode {
  return <Home />;
}
