import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { redactDeep, redactor } from "@/lib/core/redact";
import { type Phrase, say, shortened } from "@/lib/messages/message";
import { phraseOf } from "@/lib/messages/refusal";
import { writebackSchema } from "@/lib/model/inputs";
import { parse } from "@/lib/model/parse";
import { type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { type SandboxPolicy, sandboxPolicy } from "@/lib/model/sandbox";
import { TEST_FILE, testPacket } from "@/lib/tasks/agent-test";
import { promptOf } from "@/lib/views/prompt";
import type { Host } from "@/server/base/host";
import { withDeadline } from "@/server/execution/async";
import type { ProbeResult, TurnRequest, TurnResult } from "@/server/execution/runners/common/runner";
import { clientsRunBy, commandOf, runnerOf, runnerTurn, runTurn, secretsOf } from "@/server/execution/runners/registry";
import { inSandbox, removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";
import { readWritebackFile } from "./turn";

const PROBE_SECONDS = 120;

type Probe = (config: RunnerConfig, turn: TurnRequest, scratch: string) => Promise<ProbeResult>;

const inScratchFolder =
  (probe: Probe) =>
  async (
    host: Omit<Host, "artifacts">,
    config: RunnerConfig,
    signal: AbortSignal,
    policy: SandboxPolicy = sandboxPolicy(),
  ): Promise<ProbeResult> => {
    await mkdir(scratchRoot(host), { recursive: true, mode: 0o700 });
    const sessionDir = await mkdtemp(join(scratchRoot(host), "test-"));
    try {
      const cwd = join(sessionDir, "work");
      await mkdir(cwd);
      const clients = { own: clientsRunBy(config) };
      const confinement = { purpose: "turn", root: cwd, workspace: null, policy, clients } as const;
      const { detail, ...found } = await inSandbox(host, confinement, commandOf(config), (sandbox) => {
        const turn: TurnRequest = {
          ...{ cwd, sessionDir, sandbox, prompt: "", env: {}, mcp: null, secrets: [] },
          ...{ session: null, moved: false, budget: {}, emit() {} },
          tag: `${host.processTag}/probe-${randomUUID()}`,
          signal: withDeadline(signal, PROBE_SECONDS * 1000),
        };
        return probe(config, turn, sandbox.scratch);
      });
      if (signal.aborted) return { ok: false, detail: say("runner.test.stopped") };
      const shown = redactDeep(redactDeep(detail, redactor(secretsOf(config))), host.redact);
      return { ...found, detail: shortened(shown, 2000) };
    } finally {
      await removeScratch(sessionDir);
    }
  };

const look: Probe = async (config, turn) =>
  (await runnerOf(config).probe?.(config, await runnerTurn(config, turn))) ?? { ok: true, detail: "" };

/** Says whether a runner could start on this machine, as far as that shows without running it. */
export const lookAtRunner = inScratchFolder(look);

/** Gives a runner one small card in an empty folder. */
export const probeRunner = inScratchFolder(async (config, turn, scratch) => {
  const looked = await look(config, turn, scratch);
  if (!looked.ok) return looked;
  const packet = testPacket();
  const [packetFile, writebackFile] = [join(scratch, "packet.json"), join(scratch, "writeback.json")];
  const attachments = await mkdtemp(join(scratch, "attachments-"));
  await writeFile(packetFile, JSON.stringify(packet));
  const result = await runTurn(config, {
    ...turn,
    prompt: promptOf(packet, { conflicts: [] }, { mcp: false, writebackFile }),
    env: {
      LOOPBOARD_CARD: packet.card.key,
      LOOPBOARD_PACKET: packetFile,
      LOOPBOARD_WRITEBACK: writebackFile,
      LOOPBOARD_ATTACHMENTS: attachments,
    },
  });
  const left = { ...result, ...(await writebackAt(writebackFile)), files: await readdir(turn.cwd) };
  const label = runnerLabel(config);
  if (left.refused) return { ok: false, detail: say("runner.test.badWriteback", { label, refused: left.refused }) };
  const late = turn.signal.aborted ? say("runner.test.timedOut", { label, seconds: PROBE_SECONDS }) : null;
  return runnerOf(config).isPlainCommand ? judgeCommand(left, late) : judgeClient(label, left, late);
});

type Left = TurnResult & { files: string[]; wroteBack: boolean };

async function writebackAt(path: string): Promise<{ wroteBack: boolean; refused?: Phrase }> {
  const { writeback, refused } = await readWritebackFile(path, (text) => text);
  if (!writeback) return { wroteBack: false, refused };
  try {
    // The card and the fence go without saying in a turn.
    const { card: _, fence: __, ...said } = writeback;
    parse(writebackSchema, said);
    return { wroteBack: true };
  } catch (error) {
    return { wroteBack: false, refused: phraseOf(error) };
  }
}

function judgeClient(
  label: Phrase,
  { fault, lastMessage, unfinished, files, wroteBack }: Left,
  late: Phrase | null,
): ProbeResult {
  const failed = (detail: Phrase): ProbeResult => ({ ok: false, detail });
  const didTask = files.includes(TEST_FILE);
  if (fault) return { ...failed(fault.message), ...(fault.kind === "rate_limit" && { limited: true }) };
  if (didTask && wroteBack) return { ok: true, detail: say("runner.test.worked", { label }) };
  const cutShort = late ?? unfinished;
  if (cutShort) return failed(cutShort);
  if (didTask) return failed(say("runner.test.noWriteback", { label }));
  return failed(
    lastMessage ? say("runner.test.noTools", { label, lastMessage }) : say("runner.test.noAnswer", { label }),
  );
}

/** A command need not follow a prompt, and may need the repository or the API, which the test lacks. */
function judgeCommand({ fault, files, wroteBack }: Left, late: Phrase | null): ProbeResult {
  if (fault?.kind === "auth") return { ok: false, detail: fault.message };
  const why = fault?.message ?? late ?? (wroteBack || files.length > 0 ? null : say("runner.test.didNothing"));
  if (why) return { ok: false, inconclusive: true, detail: say("runner.test.showsNothing", { why }) };
  return { ok: true, detail: say(wroteBack ? "runner.test.wroteBack" : "runner.test.changedFile") };
}
