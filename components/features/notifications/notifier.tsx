"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import type { Api } from "@/components/data/api";
import { useConnection } from "@/components/data/connection";
import { useRead } from "@/components/data/hooks";
import { t } from "@/components/language";
import { store, useStored } from "@/components/ui/browser";
import { limits } from "@/lib/core/limits";
import type { GateView } from "@/lib/operations/replies";

const ON = "loopboard:notify";
const TOLD = "loopboard:notified";
const REMEMBERED = 2000;

export type Preference = "on" | "off" | "blocked" | "unsupported";

function preference(): Preference {
  if (!("Notification" in window && "locks" in navigator)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.getItem(ON) ? "on" : "off";
}

export const usePreference = (): Preference => useStored(preference, "off");
export const setPreference = (on: boolean): void => store(ON, on ? "on" : null);

/** Returns the gates that this browser has not told of, and remembers them as told. */
export function takeUntold(gates: GateView[]): GateView[] {
  // Another data folder may have used the same key at this address.
  const idOf = ({ key, askedAt }: GateView): string => `${key}@${askedAt}`;
  const told = new Set(localStorage.getItem(TOLD)?.split(" "));
  const untold = gates.filter((gate) => !told.has(idOf(gate)));
  const open = new Set(gates.map(idOf));
  const remembered = [...[...told].filter((id) => !open.has(id)), ...open].slice(-REMEMBERED);
  if (untold.length > 0) localStorage.setItem(TOLD, remembered.join(" "));
  return untold;
}

/** More than these at one time, as after a night with the browser closed, are told in one notification. */
const MOST_AT_ONCE = 3;

/** A notification can show on a locked or shared screen, so it keeps the same boundary as a webhook. */
async function bodyOf(api: Api, gate: GateView): Promise<string> {
  if (gate.kind === "private_data") return t("A question about private data is waiting.");
  const cards = await Promise.all(gate.cards.map((card) => api("getCard", { card })));
  const privateTexts = cards.flatMap(({ evidence }) => evidence.filter((item) => item.private).map(({ text }) => text));
  // Loaded only now, since it brings the English of every sentence of the server with it.
  const { shareable } = await import("@/lib/decisions/cards/sharing");
  return shareable(gate.question, privateTexts);
}

/** One tab holds the lock, and only it notifies. Another takes over when it closes. */
function useLock(wanted: boolean): boolean {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    const release = new AbortController();
    const { signal } = release;
    const hold = async (): Promise<void> => {
      if (signal.aborted) return;
      setHeld(true);
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
    };
    // It rejects only when this tab stops waiting.
    navigator.locks.request("loopboard:notifier", { signal }, hold).catch(() => {});
    return () => {
      release.abort();
      setHeld(false);
    };
  }, [wanted]);
  return held;
}

function Announcer(): ReactNode {
  const router = useRouter();
  const { api } = useConnection();
  const gates = useRead("listGates", { status: "open", limit: limits.page }).data?.items;
  useEffect(() => {
    /** `tag` is the question's key, or empty for several. */
    function show(title: string, body: string, tag: string): void {
      try {
        new Notification(title, { body, tag }).onclick = () => {
          window.focus();
          router.push(tag ? `/inbox/${tag}` : "/inbox");
        };
      } catch {
        // Chrome on Android grants the permission, and then lets only a service worker notify.
        toast(title, { description: body });
      }
    }
    const untold = takeUntold(gates ?? []);
    if (untold.length > MOST_AT_ONCE)
      return show(t("Loopboard needs you"), t("{count} new questions are waiting.", { count: untold.length }), "");
    for (const gate of untold) {
      void bodyOf(api, gate)
        .catch(() => t("A question is waiting."))
        .then((body) => show(t("{name} needs you", { name: gate.card ?? gate.goal }), body, gate.key));
    }
  }, [gates, api, router]);
  return null;
}

/** Shows the browser's own notification, once, for each new question. */
export function Notifier(): ReactNode {
  return useLock(usePreference() === "on") && <Announcer />;
}
