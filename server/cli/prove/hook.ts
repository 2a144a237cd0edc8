import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { messageOf } from "@/lib/core/text";
import { isRefusal } from "@/lib/messages/refusal";
import { parse, parseJson } from "@/lib/model/parse";
import { digest } from "@/server/base/digest";
import { printable } from "@/server/cli/client/terminal";
import { keepNewest, readRecord, writeRecord, xdgHome } from "@/server/execution/files";
import { stampOf } from "@/server/execution/folders/changes";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, git } from "@/server/execution/git/git";
import { type Checkout, findCheckout, uncommitted } from "./checkout";

const MOST_RETURNS = 3;
const SESSIONS_KEPT = 200;

const eventSchema = z.object({
  hook_event_name: z.enum(["UserPromptSubmit", "Stop"]),
  session_id: z.string(),
  cwd: z.string(),
});

/** What is remembered from a person's prompt until the answer to it is over. */
interface Turn {
  checkout: Checkout;
  startedAt: number;
  /** The checkout's state at the prompt, and then at each verdict. */
  seen: string;
  /** How often the agent was sent back, and why the last time. */
  returns: number;
  refusal: string | null;
  askedForTest?: boolean;
}

type Answer = { decision: "block"; reason: string } | { systemMessage: string } | null;

async function stateOf(checkout: Checkout): Promise<string> {
  const files = (await uncommitted(checkout)).map(({ path }) => [path, stampOf(checkout.root, path)]);
  return digest(checkout.head, files);
}

/** The commit below those that this turn made. What a pull or a switch of branch brought is not the agent's work. */
async function baseOf({ root, head }: Checkout, turn: Turn): Promise<string> {
  const since = `--since=${new Date(turn.startedAt).toISOString()}`;
  const made = await git(
    root,
    ["rev-list", "--count", "--first-parent", since, head, `^${turn.checkout.head}`],
    asUser,
  );
  return (await findCommit(root, `${head}~${made}`, asUser)) ?? head;
}

async function atStop(turn: Turn, save: (turn: Turn) => Promise<void>): Promise<Answer> {
  const checkout = { ...(await findCheckout(turn.checkout.root)), here: turn.checkout.here };
  const seen = await stateOf(checkout);
  if (seen === turn.seen) return turn.refusal ? { systemMessage: turn.refusal } : null;
  const base = await baseOf(checkout, turn);
  if (base === checkout.head && (await uncommitted(checkout)).length === 0) return null;

  // Every prompt waits for this file to load, and only a stop needs the oracle.
  const [{ judgeCheckout, termsFor }, report] = await Promise.all([import("./proof"), import("./report")]);
  const terms = await termsFor(checkout, base);
  const verdict = terms.setup.checks.test ? await judgeCheckout(terms, "task") : null;
  if (!verdict) return null;
  const said = printable(`Loopboard: ${report.headlineOf(verdict, "task")}.\n${report.reasonLines(verdict)}`);
  // As on the board, what a test could settle is asked of the agent once, and then left to the person.
  const asksForTest = verdict.wantsTest === true && !turn.askedForTest;
  const goesBack = verdict.outcome === "failed" ? turn.returns < MOST_RETURNS : asksForTest;
  const askedForTest = turn.askedForTest || asksForTest;
  await save({
    ...turn,
    seen,
    askedForTest,
    returns: turn.returns + Number(goesBack),
    refusal: goesBack ? said : null,
  });
  if (!goesBack) return { systemMessage: said };
  const advice = "Mend this, and leave the old tests as they are. If it is meant to be so, change nothing and say why.";
  return { decision: "block", reason: `${said}\n\n${advice}` };
}

async function answer({ hook_event_name, session_id, cwd }: z.output<typeof eventSchema>): Promise<Answer> {
  const file = join(xdgHome("STATE"), "loopboard", "hook", digest(session_id));
  if (hook_event_name === "Stop") {
    const turn = await readRecord<Turn | null>(file);
    return turn && atStop(turn, (next) => writeRecord(file, next));
  }
  const checkout = await findCheckout(cwd).catch((error) => (isRefusal(error) ? null : Promise.reject(error)));
  const turn = checkout && {
    checkout,
    startedAt: Date.now(),
    seen: await stateOf(checkout),
    returns: 0,
    refusal: null,
  };
  await writeRecord(file, turn satisfies Turn | null);
  await keepNewest(dirname(file), SESSIONS_KEPT);
  return null;
}

/** Its own trouble is told to the person, and never holds up the session. */
export async function answerHook(): Promise<void> {
  const event = parse(eventSchema, parseJson(await buffer(process.stdin)));
  const reply = await answer(event).catch((error) => ({
    systemMessage: printable(`Loopboard: Not judged. ${messageOf(error)}`),
  }));
  if (reply) console.log(JSON.stringify(reply));
}
