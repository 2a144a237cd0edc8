import type { z } from "zod";
import type { Card } from "@/lib/model/card";
import type { RoleName } from "@/lib/model/roles";
import { plannerRole } from "./planner";
import {
  criticRole,
  goalRole,
  memoryRole,
  monitorRole,
  type Role,
  researchRole,
  reviewerRole,
  synthesisRole,
} from "./roles";

/** A function, since roles and deciders import each other. */
const table = () => ({
  goal: goalRole,
  planner: plannerRole,
  critic: criticRole,
  synthesis: synthesisRole,
  memory: memoryRole,
  monitor: monitorRole,
  research: researchRole,
  reviewer: reviewerRole,
});

export type ResultOf<Name extends RoleName> = z.output<ReturnType<typeof table>[Name]["result"]>;

export function roleNamed(name: RoleName): Role {
  return table()[name] as unknown as Role;
}

/** Null unless the card is of that role and was done. */
export function resultOf<Name extends RoleName>(card: Card | undefined, name: Name): ResultOf<Name> | null {
  return card?.role?.name === name && card.column === "done" ? (card.result as ResultOf<Name>) : null;
}
