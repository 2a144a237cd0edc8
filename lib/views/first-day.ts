import { z } from "zod";
import { type Phrase, say, sentences } from "@/lib/messages/message";
import type { Fault, Payer, TurnEvent } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import type { GoalState } from "@/lib/model/state";

const stepNames = ["sandbox", "login", "mcp", "edit", "writeback", "proof", "cost"] as const;

const stepSchema = z.object({
  name: z.enum(stepNames),
  status: z
    .enum(["ok", "warning", "failed", "skipped"])
    .describe("A warning is about what the agent can work without."),
  detail: phrase.describe("What was seen, or the cause and the remedy."),
});
type Step = z.output<typeof stepSchema>;
export type Finding = Omit<Step, "name">;

export const firstDaySchema = z.object({
  ok: z.boolean().describe("No step failed."),
  card: maybeString.describe("Its goal is stopped, and keeps the transcript. Null where no turn could start."),
  steps: z.array(stepSchema),
});
export type FirstDay = z.output<typeof firstDaySchema>;

/** What is known once the agent has had its one turn. */
export interface Seen {
  card: Card;
  spend: GoalState["spend"];
  transcript: TurnEvent[];
  fault: Fault | null;
  payer: Payer | null;
  /** It speaks no protocol, so neither its model nor its tools show. */
  isPlainCommand: boolean;
}

const ok = (detail: Phrase): Finding => ({ status: "ok", detail });
const warning = (detail: Phrase): Finding => ({ status: "warning", detail });
const failed = (detail: Phrase): Finding => ({ status: "failed", detail });
const skipped = (detail: Phrase = say("try.notReached")): Finding => ({ status: "skipped", detail });

/** Why the turn ended, where it did not end by itself. */
function cause({ fault, transcript }: Seen): Phrase | undefined {
  const last = transcript.at(-1);
  return fault?.message ?? (last?.type === "notice" ? (last.message ?? last.text) : undefined);
}

function login(seen: Seen): Finding {
  const { fault, transcript, payer, isPlainCommand, card } = seen;
  // A client passes on its provider's refusal as a message too, so only tokens or a tool show that a model answered.
  const answered = transcript.some(
    (event) => event.type === "tool_call" || (event.type === "usage" && event.usage.inputTokens),
  );
  if (fault && (fault.kind === "auth" || !(answered || card.work.commit))) return failed(fault.message);
  if (isPlainCommand) return skipped(say("try.login.command"));
  if (!answered && !transcript.some(({ type }) => type === "message"))
    return failed(sentences(say("try.login.silent"), cause(seen)));
  return ok(sentences(say("try.login.ok"), payer?.kind !== "none" && payer?.detail));
}

function mcp({ transcript, isPlainCommand }: Seen): Finding {
  if (isPlainCommand) return skipped(say("try.mcp.command"));
  const worked = new Set(
    transcript.flatMap((event) => (event.type === "tool_result" && !event.failed ? event.id : [])),
  );
  const isOurs = (name: string): boolean => /^(mcp_+)?loopboard[\w.]+$|^(writeback|packet)$/.test(name);
  if (transcript.some((event) => event.type === "tool_call" && isOurs(event.name) && worked.has(event.id)))
    return ok(say("try.mcp.ok"));
  const unconnected = transcript.some((event) => event.type === "notice" && event.message?.id === "runner.noMcp");
  return warning(say(unconnected ? "runner.noMcp" : "try.mcp.unused"));
}

function edit(seen: Seen): Finding {
  return seen.card.work.commit ? ok(say("try.edit.ok")) : failed(sentences(say("try.edit.none"), cause(seen)));
}

function writeback(seen: Seen): Finding {
  const { continuation, rootCause, summary } = seen.card.work;
  // The "done" that an exit stands for has no root cause.
  if (continuation?.type === "done" && rootCause) return ok(say("try.writeback.ok"));
  if (continuation && continuation.type !== "done")
    return failed(say("try.writeback.notDone", { type: continuation.type, summary: summary ?? "" }));
  return failed(sentences(say("try.writeback.none"), cause(seen)));
}

function proof({ card }: Seen): Finding {
  const { verdict, grade } = card.proof;
  if (grade === "proven") return ok(sentences(say("try.proof.ok"), verdict?.summary));
  return failed(sentences(verdict?.summary ?? card.attempts.setback, say("try.proof.failed")));
}

function cost({ spend, payer }: Seen): Finding {
  if (spend.turnsOfUnknownTokens > 0 && spend.turnsOfUnknownCost > 0) return warning(say("try.cost.unknown"));
  const { tokens, costUsd } = spend;
  if (typeof costUsd !== "number" || spend.turnsOfUnknownCost > 0) return warning(say("try.cost.noPrice", { tokens }));
  const figures = say("try.cost.ok", { tokens, cost: `$${costUsd.toFixed(costUsd < 0.1 ? 4 : 2)}` });
  return ok(sentences(figures, payer?.kind === "login" && say("try.cost.listPrice")));
}

/** After a step that failed, those that rest on it are skipped. What was spent is said all the same. */
export function firstDayView(sandbox: Finding, seen: Seen | null): FirstDay {
  const steps: Step[] = [{ name: "sandbox", ...sandbox }];
  for (const [name, judge] of Object.entries({ login, mcp, edit, writeback, proof, cost })) {
    const blocked = steps.some(({ status }) => status === "failed") && !(name === "cost" && seen?.spend.tokens);
    steps.push({ name: name as Step["name"], ...(seen && !blocked ? judge(seen) : skipped()) });
  }
  return { ok: steps.every(({ status }) => status !== "failed"), card: seen?.card.key ?? null, steps };
}
