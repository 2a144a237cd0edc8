import { lstat, mkdir, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { jsonSchema, type ToolSet, tool } from "ai";
import pLimit from "p-limit";
import { z } from "zod";
import { type Finished, runShell } from "@/server/execution/process/run";
import { wholeWords } from "@/server/execution/runners/common/faults";
import { launchOf, type RunnerTurn, type TurnRequest } from "@/server/execution/runners/common/runner";
import { contentText } from "@/server/execution/runners/common/usage";

const LONGEST_RESULT = 30_000;
const RUN_SECONDS = 300;
const SEARCH_SECONDS = 60;
const HALF = LONGEST_RESULT / 2;
const SEARCH = 'git grep --no-index --exclude-standard --no-color -I -n -E -e "$PATTERN" -- "$PLACE"';

const relativePath = z.string().min(1).describe("Relative to the working folder.");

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

export function folderTools(turn: RunnerTurn, track: (ended: Promise<unknown>) => void): ToolSet {
  const inside = (path: string): Promise<string> => confined(turn.cwd, path);

  async function shell(command: string, seconds: number, env = {}): Promise<Finished> {
    let head = "";
    let length = 0;
    const ended = runShell(`exec 2>&1; ${command}`, {
      ...launchOf(turn, env),
      timeoutMs: seconds * 1000,
      keep: HALF,
      onOutput(text) {
        if (length <= LONGEST_RESULT) head += text;

        length += text.length;
      },
    });
    track(ended);
    const end = await ended;
    const cut = `${wholeWords(head, HALF)}\n[${length} characters in all; the middle is left out]\n${end.output.replace(/^\S*/, "")}`;
    return { ...end, output: length <= LONGEST_RESULT ? head : cut };
  }

  return {
    read: tool({
      description: "Read a text file with line numbers, or list a folder.",
      inputSchema: z.object({ path: relativePath, fromLine: z.number().int().min(1).optional() }),
      execute: async ({ path, fromLine }) => read(await inside(path), fromLine),
    }),
    write: tool({
      description: "Create a file, or replace all of it.",
      inputSchema: z.object({ path: relativePath, content: z.string() }),
      execute: async ({ path, content }) => write(await inside(path), content),
    }),
    edit: tool({
      description: "Replace one exact piece of a file. oldText must occur once, and has no line numbers.",
      inputSchema: z.object({ path: relativePath, oldText: z.string().min(1), newText: z.string() }),
      execute: async ({ path, oldText, newText }) => edit(await inside(path), oldText, newText),
    }),
    search: tool({
      description: "Find lines that match an extended regular expression. Files that git ignores are left out.",
      inputSchema: z.object({ pattern: z.string().min(1), path: relativePath.optional() }),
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

const LARGEST_FILE = 5_000_000;

/** The real path, once it is sure to lie in the working folder: also through links, and for a file yet to be made. */
async function confined(root: string, path: string): Promise<string> {
  const real = await realPathOf(resolve(root, path));
  const steps = relative(await realpath(root), real).split(sep);
  if (steps[0] === "..") throw new Error(`${path} is outside the working folder. Use a path inside it.`);
  if (steps.some((step) => step.toLowerCase() === ".git")) throw new Error(`${path} is git's own. Use git for it.`);
  return real;
}

async function realPathOf(path: string): Promise<string> {
  // A link to nothing exists for lstat, and is then refused by realpath.
  if (await lstat(path).catch(() => null)) return realpath(path);
  return join(await realPathOf(dirname(path)), basename(path));
}

async function bytesOf(file: string): Promise<Buffer> {
  const info = await stat(file);
  if (!info.isFile()) throw new Error("That is not an ordinary file.");
  if (info.size > LARGEST_FILE) throw new Error("The file is over 5 MB. Use search, or a command such as sed.");
  return readFile(file);
}

async function read(file: string, fromLine = 1): Promise<string> {
  if ((await stat(file)).isDirectory()) {
    const entries = await readdir(file, { withFileTypes: true });
    return wholeWords(entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).join("\n"), LONGEST_RESULT);
  }
  const bytes = await bytesOf(file);
  if (bytes.includes(0)) throw new Error("The file is not text.");
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  let text = "";
  for (let number = fromLine; number <= lines.length; number++) {
    const line = `${number}\t${wholeWords(lines[number - 1] ?? "", LONGEST_RESULT / 2)}\n`;
    if (text.length + line.length > LONGEST_RESULT)
      return `${text}[${lines.length} lines. Go on with fromLine ${number}.]`;
    text += line;
  }
  return text || `[The file has only ${lines.length} lines.]`;
}

async function write(file: string, content: string): Promise<string> {
  if ((await stat(file).catch(() => null))?.isFile() === false) throw new Error("That is not an ordinary file.");
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
  return "Written.";
}

/** Works on bytes, so that the rest of the file stays as it was saved, whatever its encoding and line ends. */
async function edit(file: string, oldText: string, newText: string): Promise<string> {
  const bytes = await bytesOf(file);
  const withCrlf = (text: string): Buffer => Buffer.from(text.replace(/\r?\n/g, "\r\n"));
  const encode =
    bytes.includes("\r\n") && bytes.includes(withCrlf(oldText)) ? withCrlf : (text: string) => Buffer.from(text);
  const old = encode(oldText);
  const at = bytes.indexOf(old);
  if (at < 0) throw new Error("oldText is not in the file. Read the file, and copy the text exactly.");
  if (bytes.includes(old, at + 1)) throw new Error("oldText is in the file more than once. Add the lines around it.");
  await writeFile(file, Buffer.concat([bytes.subarray(0, at), encode(newText), bytes.subarray(at + old.length)]));
  return "Edited.";
}

interface BoardTools {
  tools: ToolSet;
  close(): Promise<void>;
}

/** Loopboard's MCP tools, as any other client sees them. */
export async function connectBoard({ mcp, signal }: TurnRequest): Promise<BoardTools> {
  const client = new Client({ name: "loopboard-llm", version: "1" });
  const close = (): Promise<void> => client.close();
  if (!mcp) return { tools: {}, close };
  const requestInit = { headers: { authorization: `Bearer ${mcp.token}` } };
  // The SDK never takes its listener off a signal, so each request gets one of its own.
  const options = (): { signal: AbortSignal } => ({ signal: AbortSignal.any([signal]) });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(mcp.url), { requestInit }), options());
    const { tools } = await client.listTools({}, options());
    const entries = tools.map(({ name, description, inputSchema }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema<Record<string, unknown>>(inputSchema as never),
        async execute(input) {
          const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options());
          const text = wholeWords(contentText.parse(content), LONGEST_RESULT);
          if (isError) throw new Error(text);
          return text;
        },
      }),
    ]);
    return { tools: Object.fromEntries(entries), close };
  } catch (error) {
    await close();
    throw new Error(`Loopboard's MCP server at ${mcp.url} did not answer: ${error}`);
  }
}
