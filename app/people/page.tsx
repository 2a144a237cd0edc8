import type { ReactNode } from "react";
import { titled } from "@/components/language/title";
import { People } from "@/components/people/people";

export const generateMetadata = titled("People");

export default function PeoplePage(): ReactNode {
  return <People />;
}
