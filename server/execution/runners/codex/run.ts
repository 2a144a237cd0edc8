import { z } from "zod";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { briefing, FRESH_SESSION } from "../briefing";
import { missingProgram, speakerOf, startClient } from "../client";
import { lastWords, sessionId, tokenCount } from "../content";
import { faultOf } from "../faults";
import { parseJson } from "../json-lines";
import type { TurnResult } from "../runner";
import { usageEvent } from "../usage";
import { type WatchedTurn, watched } from "../watch";
import { argumentsOf } from "./arguments";
import { codexMessage, eventsOf } from "./messages";
import { CodexMeter } from "./meter";

type Config = ConfigOf<"codex">;

const METER_MS = 500;
const OPEN_CALLS = 1000;

/** The thread, with the totals that the next turn's count starts from. */
const sessionSchema = z.object({
  thread: sessionId,
  tokens: z.object({ input: tokenCount, cached: tokenCount, output: tokenCount }),
});
type Session = z.infer<typeof sessionSchema>;

export const run = watched<Config>(async (config, turn) => {
  const missing = await missingProgram(config);
  if (missing) return { fault: missing, session: turn.session, lastMessage: null };
  const args = await argumentsOf(config, turn);
  const earlier = sessionSchema.safeParse(parseJson(turn.session ?? "")).data;
  if (earlier) {
    const result = await runOnce(config, turn, args, earlier);
    if (result.session || turn.signal.aborted) return { ...result, session: result.session ?? turn.session };
    turn.emit(FRESH_SESSION);
  }
  return runOnce(config, turn, args);
});

async function runOnce(config: Config, turn: WatchedTurn, args: string[], earlier?: Session): Promise<TurnResult> {
  const meter = new CodexMeter(turn.sandbox.variables.CODEX_HOME, earlier?.tokens, (used) =>
    turn.emit(usageEvent(used, config.prices)),
  );
  const openCalls = new Set<string>();
  let thread: string | undefined;
  let fault: Fault | null | undefined;
  let lastMessage: string | null = null;

  const { stdin, ended } = startClient(config, turn, {
    args: [...args, ...(earlier ? ["resume", earlier.thread] : []), "-"],
    schema: codexMessage,
    onMessage(message) {
      if (!message) return;
      if (message.type === "thread.started") thread = message.thread_id;
      else if (message.type === "error") turn.emit({ type: "output", text: `${message.message}\n` });
      else if (message.type === "turn.failed") fault = faultOf(speakerOf(config), { text: message.error.message });
      else if (message.type === "turn.completed") {
        fault = null;
        meter.set(message.usage);
      } else {
        const { start, end } = eventsOf(message.item);
        // Some tools are announced only once they are complete.
        if (start && !openCalls.delete(start.id)) turn.emit(start);
        if (message.type === "item.completed") {
          if (end.type === "message") lastMessage = lastWords(end.text);
          turn.emit(end);
        } else if (start && openCalls.size < OPEN_CALLS) openCalls.add(start.id);
      }
    },
  });
  stdin.end(briefing(turn, { resumed: earlier !== undefined, projectSettings: config.projectSettings }));
  const timer = setInterval(() => thread && meter.readRecord(thread), METER_MS);
  const unexplained = await ended;
  clearInterval(timer);
  if (thread) await meter.readRecord(thread);
  const session = thread ? JSON.stringify({ thread, tokens: meter.total } satisfies Session) : null;
  return { fault: fault === undefined ? unexplained : fault, session, lastMessage };
}
