import { type ReactNode, useEffect, useState } from "react";
import { format } from "@/components/language";

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function RelativeTime({ at }: { at: string }): ReactNode {
  const now = useNow(15_000);
  return (
    <time dateTime={at} title={format.dateTime(at)} className="whitespace-nowrap">
      {format.relative(Date.parse(at) - now)}
    </time>
  );
}
