import type { ReactNode } from "react";
import { People } from "@/components/features/people/people";
import { titled } from "@/components/language/title";

export const generateMetadata = titled("People");

export default function PeoplePage(): ReactNode {
  return <People />;
}
