import { useSyncExternalStore } from "react";
import type { GateView } from "@/lib/model/gate";

const ON = "loopboard:notify";
const TOLD = "loopboard:notified";
const REMEMBERED = 2000;

export type Preference = "on" | "off" | "blocked" | "unsupported";

function preference(): Preference {
  if (!("Notification" in window && "locks" in navigator)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.getItem(ON) ? "on" : "off";
}

function subscribe(onChange: () => void): () => void {
  const events = ["storage", "focus"];
  for (const event of events) window.addEventListener(event, onChange);
  return () => {
    for (const event of events) window.removeEventListener(event, onChange);
  };
}

/** This browser's choice, the same in all its tabs. */
export function usePreference(): Preference {
  return useSyncExternalStore(subscribe, preference, () => "off");
}

export function setPreference(on: boolean): void {
  localStorage.setItem(ON, on ? "on" : "");
  // The browser tells only the other tabs.
  window.dispatchEvent(new Event("storage"));
}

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
