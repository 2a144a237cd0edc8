import { msg, type T } from "@/components/language";

const terms: Record<string, string> = {
  objective: msg("objective"),
  constraints: msg("constraints"),
  criteria: msg("criteria"),
  checks: msg("checks"),
  scope: msg("scope"),
};

/** The parts of a goal that an amendment changed. */
export const termNames = (changed: string[], t: T): string[] => changed.map((term) => t(terms[term] ?? term));
