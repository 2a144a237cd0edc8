import { z } from "zod";
import type { Card } from "@/lib/model/card";
import { answererRole } from "./answerer";
import { examinerRole } from "./examiner";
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

/** Each of these is played on a card of its own. The executor is whoever works a task or a fix. */
const roles = {
  goal: goalRole,
  planner: plannerRole,
  examiner: examinerRole,
  critic: criticRole,
  synthesis: synthesisRole,
  memory: memoryRole,
  monitor: monitorRole,
  research: researchRole,
  reviewer: reviewerRole,
  answerer: answererRole,
};
export type RoleName = keyof typeof roles;
export type ResultOf<Name extends RoleName> = z.output<(typeof roles)[Name]["result"]>;

export const roleNameSchema = z.enum([...(Object.keys(roles) as RoleName[]), "executor"]);

/** Undefined for the executor, which has no result. */
export const roleNamed = (name: string): Role | undefined =>
  (roles as Record<string, unknown>)[name] as Role | undefined;

/** Null unless the card is of that role and was done. */
export function resultOf<Name extends RoleName>(card: Card | undefined, name: Name): ResultOf<Name> | null {
  return card?.statement.role?.name === name && card.place.column === "done"
    ? (card.work.result as ResultOf<Name>)
    : null;
}
