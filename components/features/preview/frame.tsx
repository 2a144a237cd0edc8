import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { t } from "@/components/language";
import { PREVIEW_PING } from "@/lib/core/links";
import { type Screen, screens } from "@/lib/model/preview";

const PING_MS = 8000;

async function answers(url: string): Promise<boolean> {
  const asked = fetch(new URL(PREVIEW_PING, url), { cache: "no-store", signal: AbortSignal.timeout(PING_MS) });
  return (await asked.catch(() => null))?.status === 204;
}

/** The first of a preview's addresses that this browser can reach: null if none, and undefined until that is known. */
export function useReachable(urls: string[]): { url: string | null | undefined; retry(): void } {
  const { data, refetch } = useQuery({
    queryKey: ["preview address", urls],
    async queryFn() {
      for (const [at, answer] of urls.map(answers).entries()) if (await answer) return urls[at] ?? null;
      return null;
    },
    enabled: urls.length > 0,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return { url: data, retry: () => void refetch() };
}

/** A page of the app, with the key that the preview's address may hold. */
export function pageAt(url: string, path: string): string {
  const { origin, searchParams } = new URL(url);
  const page = new URL(`${origin}/${path.trim().replace(/^[/\\]+/, "")}`);
  for (const [name, value] of searchParams) page.searchParams.append(name, value);
  return page.href;
}

/** The app at a screen's own width, made smaller where that does not fit. It cannot send the board elsewhere. */
export function Frame({ url, screen }: { url: string; screen: Screen }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const { width } = screens[screen];
  const scale = Math.min(1, room.width / width) || 1;
  return (
    <div ref={box} className="relative min-h-0 flex-1 overflow-hidden bg-sunken">
      <iframe
        title={t("The card's app")}
        src={url}
        sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads"
        referrerPolicy="no-referrer"
        style={{ width, height: room.height / scale, left: (room.width - width * scale) / 2, scale }}
        className="absolute top-0 max-w-none origin-top-left bg-white shadow-card"
      />
    </div>
  );
}
