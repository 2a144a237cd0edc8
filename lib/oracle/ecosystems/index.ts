import { cargo } from "./cargo";
import type { Ecosystem, Lists, Patterns } from "./ecosystem";
import { go } from "./go";
import { gradle, maven } from "./jvm";
import { node } from "./node";
import { others } from "./others";
import { python } from "./python";

/** Of several that fit a project, the first that knows its test runner is suggested. */
export const ecosystems: Ecosystem[] = [go, cargo, maven, gradle, node, python, others];

/** Matches what the pattern of any ecosystem does. */
export function anyEcosystem(name: keyof Patterns, flags?: string): RegExp {
  return new RegExp(ecosystems.flatMap((ecosystem) => ecosystem[name]?.source ?? []).join("|"), flags);
}

export function allEcosystems<Name extends keyof Lists>(name: Name): Required<Lists>[Name][number][] {
  return ecosystems.flatMap<Required<Lists>[Name][number]>((ecosystem) => ecosystem[name] ?? []);
}
