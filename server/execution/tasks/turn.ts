import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { redactDeep, redactor } from "@/lib/core/redact";
import { promptOf } from "@/lib/packet/prompt";
import type { TaskInput, TaskResult } from "@/lib/workers/tasks";
import { digest } from "@/server/execution/git/names";
import { watchForOutage } from "@/server/execution/git/outage";
import { WORKTREE_DELETED, wasDeleted } from "@/server/execution/git/worktree";
import { runTurn, secretsOf } from "@/server/execution/runners/registry";
import { openTranscript } from "@/server/execution/runners/transcript";
import type { Host } from "@/server/host";
import type { Ties } from "./run";
import { fingerprint, folderFor } from "./scratch";
import { readWritebackFile } from "./writeback-file";

type Turn = TaskInput<"turn">;

/** Runs the agent until all its processes are gone. */
async function runAgent(
  host: Host,
  { card, fence, agent, runner, packet, session, budget, transcript: transcriptId }: Turn,
  { path: cwd, conflicts }: { path: string; conflicts: string[] },
  { signal, api, onUsage }: Ties,
): Promise<Omit<TaskResult<"turn">, "touched">> {
  if (!api) throw new Error("A turn needs a token for its agent.");
  const secrets = secretsOf(runner);
  const redactOwn = redactor(secrets);
  const redact = (text: string): string => host.redact(redactOwn(text));
  const transcript = openTranscript(host.artifacts, transcriptId, redact, secrets);
  // Outside the data folder, since a runner keeps the turn's token here.
  const scratchDir = join(tmpdir(), `loopboard-${digest(randomUUID())}`);
  const sessionDir = join(host.dataDir, "sessions", card, digest(agent));
  const [packetFile, writebackFile] = [join(scratchDir, "packet.json"), join(scratchDir, "writeback.json")];
  try {
    await Promise.all([mkdir(scratchDir, { mode: 0o700 }), mkdir(sessionDir, { recursive: true })]);
    await writeFile(packetFile, JSON.stringify(packet));
    const result = await runTurn(runner, {
      cwd,
      scratchDir,
      sessionDir,
      prompt: promptOf(packet, conflicts, { mcp: runner.kind !== "shell", writebackFile }),
      env: {
        LOOPBOARD_URL: api.url,
        LOOPBOARD_TOKEN: api.token,
        LOOPBOARD_CARD: card,
        LOOPBOARD_FENCE: String(fence),
        LOOPBOARD_PACKET: packetFile,
        LOOPBOARD_WRITEBACK: writebackFile,
      },
      mcp: { url: `${api.url}/mcp`, token: api.token },
      session,
      budget,
      tag: `${host.processTag}/${card}`,
      signal,
      emit(event) {
        transcript.write(event);
        if (event.type === "usage") onUsage?.(event.usage);
      },
    });
    const { fault, lastMessage } = redactDeep(result, redact);
    const { writeback, refused } = await readWritebackFile(writebackFile, redact);
    const why = signal.aborted ? String(signal.reason) : (fault?.message ?? refused);
    if (why) transcript.write({ type: "notice", text: why });
    const left = { session: result.session, writeback };
    if (fault) return { ...left, ending: { type: "fault", fault } };
    return { ...left, ending: refused ? { type: "bad_writeback", detail: refused } : { type: "exited", lastMessage } };
  } finally {
    transcript.close();
    await rm(scratchDir, { recursive: true, force: true });
  }
}

/** Its work is left in the worktree, uncommitted. Rejects only where the turn could not be set up. */
export async function takeTurn(host: Host, turn: Turn, ties: Ties): Promise<TaskResult<"turn">> {
  const { worktree, runner } = turn;
  const folder = await folderFor(host, turn);
  // A shell command that writes the same work again has no other way to say "done".
  const watched = !worktree || (runner.kind === "shell" && worktree.work !== null);
  const before = watched ? await fingerprint(folder.path) : null;
  const stopWatching = watchForOutage(host, worktree?.workspace);
  const result = await runAgent(host, turn, folder, ties).finally(stopWatching);
  const mishap =
    stopWatching() ?? (worktree && (await wasDeleted(worktree.workspace, folder.path)) ? WORKTREE_DELETED : undefined);
  // A "done" that may rest on half-written files is not handed in.
  if (mishap) return { ...result, mishap, writeback: null, touched: false };
  return { ...result, touched: before !== null && before !== (await fingerprint(folder.path)) };
}

export const turnMessage = ({ card, fence, agent }: Pick<Turn, "card" | "fence" | "agent">): string =>
  `${card}: turn ${fence} by ${agent}`;
