import type { Problem, RefusalCode } from "@/lib/messages/refusal";

export const exitCodes = {
  failed: 1,
  usage: 2,
  refused: 3,
  unauthenticated: 4,
  unreachable: 5,
  wait: 10,
  ask: 11,
  stop: 12,
  interrupted: 130,
} as const;

export const decisionHelp = `\nThe exit code is 0 for run, ${exitCodes.wait} for wait, ${exitCodes.ask} for ask and ${exitCodes.stop} for stop.`;

const byRefusal: Partial<Record<RefusalCode, number>> = {
  internal: exitCodes.failed,
  invalid: exitCodes.usage,
  unauthenticated: exitCodes.unauthenticated,
  unavailable: exitCodes.unreachable,
};

export const exitCodeOfProblem = ({ code }: Problem): number => byRefusal[code] ?? exitCodes.refused;

export function exitCodeOfReply({ decision, ok }: { decision?: string; ok?: boolean }): number {
  if (decision === "wait" || decision === "ask" || decision === "stop") return exitCodes[decision];
  return ok === false ? exitCodes.failed : 0;
}
