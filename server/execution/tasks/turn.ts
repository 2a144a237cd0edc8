import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { limits } from "@/lib/core/limits";
import { type Redact, redactDeep, redactor } from "@/lib/core/redact";
import { explainRefusal, RefusedWrites } from "@/lib/decisions/leases/sandbox";
import { say } from "@/lib/messages/message";
import { isRefusal, phraseOf, refuse } from "@/lib/messages/refusal";
import { notice } from "@/lib/model/agent";
import { checkShape, parseJsonObject } from "@/lib/model/parse";
import type { TaskInput, TaskResult } from "@/lib/tasks/tasks";
import { promptOf } from "@/lib/views/prompt";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { factsOf } from "@/server/execution/files";
import { FOLDER_DELETED, wasDeleted } from "@/server/execution/folders/save";
import { watchStorage } from "@/server/execution/git/storage";
import { withPort } from "@/server/execution/process/environment";
import { clientsRunBy, commandOf, runnerOf, runTurn, secretsOf } from "@/server/execution/runners/registry";
import { openTranscript } from "@/server/execution/runners/transcript";
import { type Confinement, inSandbox, type Sandbox } from "@/server/execution/sandbox/sandbox";
import { fromOwnDisk, layOutAttachments } from "./attachments";
import { fingerprint, folderFor, type TaskFolder } from "./folder";
import { runsFolder } from "./monitors";
import type { Ties } from "./run";

type Turn = TaskInput<"turn">;

interface Place {
  folder: TaskFolder;
  sessionDir: string;
  moved: boolean;
  sandbox: Sandbox;
  port: number;
}

/** Runs the agent until all its processes are gone. */
async function runAgent(
  host: Host,
  { goal, card, fence, runner, packet, attachments, session, budget, transcript: transcriptId }: Turn,
  { folder, sessionDir, moved, sandbox, port }: Place,
  { signal, api, onUsage, fetchAttachment = fromOwnDisk(host, goal) }: Ties,
): Promise<Omit<TaskResult<"turn">, "touched">> {
  if (!api) throw new Error("A turn needs a token for its agent.");
  const secrets = [...secretsOf(runner), ...host.secrets()];
  const redactOwn = redactor(secretsOf(runner));
  const redact = (text: string): string => host.redact(redactOwn(text));
  const transcript = openTranscript(host.artifacts, transcriptId, redact, secrets);
  const refusals = new RefusedWrites(process.platform);
  const packetFile = join(sandbox.scratch, "packet.json");
  const writebackFile = join(sandbox.scratch, "writeback.json");
  try {
    if (folder.setupFailure !== null) {
      transcript.write(notice(say("check.setUpFailed")));
      transcript.write({ type: "output", text: `${folder.setupFailure}\n` });
      if (sandbox.confined) refusals.add(`${folder.setupFailure}\n`);
    }
    await writeFile(packetFile, JSON.stringify(packet));
    const attached = await layOutAttachments(
      { attachments, session },
      { scratch: sandbox.scratch, sessionDir },
      fetchAttachment,
    );
    for (const name of attached.missing) transcript.write(notice(say("attachment.missing", { name })));
    const result = await runTurn(runner, {
      cwd: folder.path,
      sandbox,
      sessionDir,
      prompt: promptOf(packet, folder, {
        mcp: !runnerOf(runner).isPlainCommand,
        writebackFile,
        attachments: attached.folder,
      }),
      pictures: attached.pictures,
      env: {
        PORT: String(port),
        LOOPBOARD_URL: api.url,
        LOOPBOARD_TOKEN: api.token,
        LOOPBOARD_CARD: card,
        LOOPBOARD_FENCE: String(fence),
        LOOPBOARD_PACKET: packetFile,
        LOOPBOARD_WRITEBACK: writebackFile,
        LOOPBOARD_ATTACHMENTS: attached.folder,
      },
      mcp: { url: `${api.url}/mcp`, token: api.token },
      secrets,
      session,
      moved,
      budget,
      tag: `${host.processTag}/${card}`,
      signal,
      emit(event) {
        transcript.write(event);
        if (sandbox.confined) refusals.read(event, runnerOf(runner).isPlainCommand);
        if (event.type === "usage") onUsage?.(event.usage);
      },
    });
    const { fault, lastMessage, unfinished } = redactDeep(result, redact);
    if (result.session && !fault && !signal.aborted) await attached.noteShown(result.session);
    const { writeback, refused } = await readWritebackFile(writebackFile, redact);
    const why = signal.aborted ? phraseOf(signal.reason) : (fault?.message ?? refused ?? unfinished);
    if (why) transcript.write(notice(why));
    const refusedWrites = refusals.paths().map(redact);
    if (refusedWrites.length > 0) transcript.write(notice(explainRefusal(refusedWrites)));
    const left = { session: result.session, writeback, refusedWrites };
    if (fault) return { ...left, ending: { type: "fault", fault } };
    return {
      ...left,
      ending: refused ? { type: "bad_writeback", detail: refused } : { type: "exited", lastMessage, unfinished },
    };
  } finally {
    transcript.close();
  }
}

async function runConfined(host: Host, turn: Turn, folder: TaskFolder, ties: Ties): ReturnType<typeof runAgent> {
  const { card, agent, runner, policy } = turn;
  const sessionDir = join(host.dataDir, "sessions", card, digest(agent));
  await mkdir(sessionDir, { recursive: true });
  const lastFolder = join(sessionDir, "folder");
  const moved = (await readFile(lastFolder, "utf8").catch(() => null)) !== folder.path;
  if (moved) await writeFile(lastFolder, folder.path);
  const confinement: Confinement = {
    purpose: "turn",
    root: folder.root,
    workspace: turn.folder?.workspace ?? null,
    blind: turn.folder?.blind,
    policy,
    read: [runsFolder(host, card)],
    clients: { own: clientsRunBy(runner), session: `${card}/${agent}` },
  };
  return inSandbox(host, confinement, commandOf(runner), (sandbox) =>
    withPort((port) => runAgent(host, turn, { folder, sessionDir, moved, sandbox, port }, ties)),
  );
}

/** Its work is left in the folder, uncommitted. Rejects only where the turn could not be set up. */
export async function takeTurn(host: Host, turn: Turn, ties: Ties): Promise<TaskResult<"turn">> {
  const { folder: job, runner } = turn;
  const folder = await folderFor(host, turn, ties.signal);
  // A shell command that writes the same work again has no other way to say "done".
  const watched = !job || (runnerOf(runner).isPlainCommand && job.work !== null);
  const before = watched ? await fingerprint(folder, job) : null;
  const stopWatching = watchStorage(host, job?.workspace);
  const result = await runConfined(host, turn, folder, ties).finally(stopWatching);
  const mishap = stopWatching() ?? (job && (await wasDeleted(host, job)) ? FOLDER_DELETED : undefined);
  // A "done" that may rest on half-written files is not handed in.
  if (mishap) return { ...result, mishap, writeback: null, touched: false };
  return { ...result, touched: before !== null && before !== (await fingerprint(folder, job)) };
}

export const turnMessage = ({ card, fence, agent }: Pick<Turn, "card" | "fence" | "agent">): string =>
  `${card}: turn ${fence} by ${agent}`;

/** What the agent saved at LOOPBOARD_WRITEBACK, or why that cannot be read. Neither, when it saved nothing. */
export async function readWritebackFile(
  path: string,
  redact: Redact,
): Promise<{ writeback: Record<string, unknown> | null; refused?: string }> {
  // Not through a link, which could lead the server to a file that the sandbox hides.
  const facts = factsOf(path);
  if (!facts?.isFile()) return { writeback: null };
  try {
    if (facts.size > limits.bodyBytes)
      refuse("too_large", say("check.writebackTooLarge", { bodyBytes: limits.bodyBytes }));
    const writeback = parseJsonObject(await readFile(path));
    checkShape(writeback);
    return { writeback: redactDeep({ ...writeback }, redact) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { writeback: null, refused: redact(error.message) };
  }
}
