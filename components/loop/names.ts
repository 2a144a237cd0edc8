import { msg, type T } from "@/components/language";

const roles: Record<string, string> = {
  goal: msg("goal"),
  planner: msg("planner"),
  executor: msg("executor"),
  critic: msg("critic"),
  synthesis: msg("synthesis"),
  memory: msg("memory"),
  monitor: msg("monitor"),
  research: msg("research"),
  reviewer: msg("reviewer"),
};

const lenses: Record<string, string> = {
  correctness: msg("correctness"),
  completeness: msg("completeness"),
  robustness: msg("robustness"),
  usability: msg("usability"),
  documentation: msg("documentation"),
  safety: msg("safety"),
};

export const roleName = (role: string, t: T): string => t(roles[role] ?? role);
export const lensName = (lens: string, t: T): string => t(lenses[lens] ?? lens);
