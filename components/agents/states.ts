import { Activity, CircleDashed, Hourglass, Unplug } from "lucide-react";
import { msg } from "@/components/language";

export const agentStates = {
  idle: { label: msg("Idle"), tone: "neutral", icon: CircleDashed },
  working: { label: msg("Working"), tone: "accent", icon: Activity },
  limited: { label: msg("Rate limited"), tone: "warn", icon: Hourglass },
  down: { label: msg("Down"), tone: "bad", icon: Unplug },
} as const;
