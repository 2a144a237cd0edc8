import { appendFile } from "node:fs/promises";
import { messageOf } from "@/lib/core/text";
import { isRefusal, phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import type { VerifyJob } from "@/lib/model/checking";
import type { Outcome } from "@/lib/model/verdict";
import { exitCodes, indent, lines, print, printable } from "@/server/cli/client/terminal";
import { findCheckout, mergeBase } from "./checkout";
import { judgeCheckout, termsFor } from "./proof";
import { asMarkdown, headlineOf, reasonLines, termsLines } from "./report";

export interface ProveOptions {
  base: string;
  kind: VerifyJob["card"]["kind"];
  json?: boolean;
  summary?: string;
}

const byOutcome: Record<Outcome, number> = {
  passed: 0,
  failed: exitCodes.failed,
  needs_person: exitCodes.ask,
  inconclusive: exitCodes.inconclusive,
};

async function judgeAndPrint(options: ProveOptions, summarise: (markdown: string) => Promise<void>): Promise<number> {
  const checkout = await findCheckout(process.cwd());
  const terms = await termsFor(checkout, await mergeBase(checkout, options.base));
  const opening = termsLines(terms, options.base);
  console.error(printable(`${opening}\n`));
  const verdict = await judgeCheckout(terms, options.kind);
  if (!verdict) return exitCodes.interrupted;
  const headline = headlineOf(verdict, options.kind);
  const advice = verdict.mayBeChore && "If the work should change no behaviour, judge it with --kind chore.";
  const reasons = lines(reasonLines(verdict), advice);
  print(rendered(verdict), options, () => `${headline}.\n${indent(reasons)}`);
  await summarise(asMarkdown(headline, `${reasons}\n\n${opening}`));
  return byOutcome[verdict.outcome];
}

export async function prove(options: ProveOptions): Promise<void> {
  const summarise = async (markdown: string): Promise<void> => {
    if (options.summary) await appendFile(options.summary, markdown);
  };
  await summarise("").catch((error) => refuseField("--summary", messageOf(error)));
  try {
    process.exitCode = await judgeAndPrint(options, summarise);
  } catch (error) {
    await summarise(asMarkdown("Not judged", messageOf(error)));
    if (isRefusal(error) && error.problem.code === "invalid") throw error;
    // Exit code 1 would blame the work.
    refuse("unavailable", phraseOf(error));
  }
}
