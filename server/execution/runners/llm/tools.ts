import { realpath } from "node:fs/promises";
import { relative } from "node:path";
import { type ToolSet, tool } from "ai";
import pLimit from "p-limit";
import { z } from "zod";
import type { ConfigOf } from "@/lib/model/runners";
import { type ProcessEnd, runShell } from "@/server/execution/process/run";
import { withDeadline } from "../deadline";
import { environmentOf } from "../environment";
import { wholeWords } from "../faults";
import type { TurnRequest } from "../runner";
import { confined, edit, LONGEST_RESULT, read, write } from "./files";

const RUN_SECONDS = 300;
const SEARCH_SECONDS = 60;
const HALF = LONGEST_RESULT / 2;
const SEARCH = 'git grep --no-index --exclude-standard --no-color -I -n -E -e "$PATTERN" -- "$PLACE"';

const path = z.string().min(1).describe("Relative to the working folder.");

/** A model may ask for several tools at once. They run in its order, so that two edits of a file both hold. */
export function inOrder(tools: ToolSet): ToolSet {
  const queue = pLimit(1);
  const queued = Object.entries(tools).map(([name, { execute, ...rest }]) => [
    name,
    {
      ...rest,
      execute: (...args: Parameters<NonNullable<typeof execute>>) =>
        queue(() => {
          args[1].abortSignal?.throwIfAborted();
          return execute?.(...args);
        }),
    },
  ]);
  return Object.fromEntries(queued);
}

export function worktreeTools(
  config: ConfigOf<"llm">,
  turn: TurnRequest,
  track: (ended: Promise<unknown>) => void,
): ToolSet {
  const inside = (path: string): Promise<string> => confined(turn.cwd, path);

  async function shell(command: string, seconds: number, env = {}): Promise<ProcessEnd & { output: string }> {
    let head = "";
    let tail = "";
    let length = 0;
    const ended = runShell(`exec 2>&1; ${command}`, {
      cwd: turn.cwd,
      env: { ...environmentOf(config, turn), ...env },
      launcher: turn.sandbox.launcher,
      tag: turn.tag,
      signal: withDeadline(turn.signal, seconds * 1000),
      onOutput(text) {
        if (length <= LONGEST_RESULT) head += text;
        tail = (tail + text).slice(-HALF);
        length += text.length;
      },
    });
    track(ended);
    const end = await ended;
    const cut = `${wholeWords(head, HALF)}\n[${length} characters in all; the middle is left out]\n${tail.replace(/^\S*/, "")}`;
    return { ...end, output: length <= LONGEST_RESULT ? head : cut };
  }

  return {
    read: tool({
      description: "Read a text file with line numbers, or list a folder.",
      inputSchema: z.object({ path, fromLine: z.number().int().min(1).optional() }),
      execute: async ({ path, fromLine }) => read(await inside(path), fromLine),
    }),
    write: tool({
      description: "Create a file, or replace all of it.",
      inputSchema: z.object({ path, content: z.string() }),
      execute: async ({ path, content }) => write(await inside(path), content),
    }),
    edit: tool({
      description: "Replace one exact piece of a file. oldText must occur once, and has no line numbers.",
      inputSchema: z.object({ path, oldText: z.string().min(1), newText: z.string() }),
      execute: async ({ path, oldText, newText }) => edit(await inside(path), oldText, newText),
    }),
    search: tool({
      description: "Find lines that match an extended regular expression. Files that git ignores are left out.",
      inputSchema: z.object({ pattern: z.string().min(1), path: path.optional() }),
      async execute({ pattern, path = "." }) {
        const place = relative(await realpath(turn.cwd), await inside(path)) || ".";
        const { exitCode, output } = await shell(SEARCH, SEARCH_SECONDS, { PATTERN: pattern, PLACE: place });
        if (exitCode !== 0 && exitCode !== 1) throw new Error(`The search failed. ${output}`);
        return output || "No match.";
      },
    }),
    run: tool({
      description: "Run a shell command in the working folder. Whatever it starts in the background ends with it.",
      inputSchema: z.object({
        command: z.string().min(1),
        timeoutSeconds: z.number().int().min(1).max(3600).optional().describe(`Default: ${RUN_SECONDS}.`),
      }),
      async execute({ command, timeoutSeconds = RUN_SECONDS }) {
        const { exitCode, aborted, startError, output } = await shell(command, timeoutSeconds);
        if (exitCode === 0 && !aborted) return output || "Done, with no output.";
        const how = aborted ? `Stopped, with a limit of ${timeoutSeconds} s` : (startError ?? `Exit code ${exitCode}`);
        throw new Error(`${how}.\n${output}`);
      },
    }),
  };
}
