import type { ReactNode } from "react";
import { t } from "@/components/language";
import type { Verdict } from "@/lib/model/verdict";

export type Survivor = NonNullable<Verdict["survivors"]>[number];

interface SurvivorsProps {
  survivors: Survivor[] | undefined;
  path: string;
  line: number | null;
}

/** The mutant of a line that no proving test noticed. It is advice, and blocks nothing. */
export function Survivors({ survivors, path, line }: SurvivorsProps): ReactNode {
  const found = survivors?.find((one) => one.path === path && one.line === line);
  if (!found) return null;
  return (
    <p className="bg-warn-soft py-1 pr-2 pl-14.5 font-sans text-warn">
      {t('Tests still pass with "{now}" in place of "{was}".', { now: found.now, was: found.was })}
    </p>
  );
}
