import { z } from "zod";
import { inWords, msg } from "@/components/language";
import type { FieldProps } from "@/components/ui/field";

type Schema = z.core.JSONSchema.JSONSchema;

/** A field's texts are in English, for `t()`. */
export interface RunnerField
  extends Pick<FieldProps, "name" | "label" | "type" | "list" | "rows" | "options" | "placeholder"> {
  hint?: string;
  /** It is not folded under "More settings". */
  first?: boolean;
}

/**
 * Words for fields whose schema has no `title`, by path or by kind and path. A field that is not here is shown with
 * its name and its description.
 */
const known: Record<string, Partial<RunnerField>> = {
  "shell.command": {
    label: msg("Command"),
    rows: 2,
    hint: msg(
      "It runs in the card's folder, with the prompt on standard input. Changing files and exiting 0 claims “done”.",
    ),
  },
  "acp.preset": { label: msg("Client"), first: true, placeholder: msg("Another program") },
  "acp.command": { label: msg("Program"), first: true, hint: msg("Without arguments. A known client needs none.") },
  "llm.model": { label: msg("Model") },
  model: { label: msg("Model"), first: true, placeholder: msg("The client's default") },
  path: { label: msg("Program"), placeholder: msg("Found on PATH") },
  args: { label: msg("Arguments"), hint: msg("One a line.") },
  projectSettings: {
    label: msg("Load the repository's own settings"),
    hint: msg("Its hooks and MCP servers then run without asking."),
  },
  "prices.input": {
    label: msg("Input price"),
    hint: msg("Dollars for a million tokens, for a runner that reports no cost."),
  },
  "prices.output": { label: msg("Output price") },
  "prices.cachedInput": { label: msg("Cached price") },
  "prices.cacheWrite": { label: msg("Cache write price") },
  silenceSeconds: { label: msg("Seconds of silence before it counts as hung"), placeholder: "600" },
  passEnv: {
    label: msg("Variables to pass on"),
    hint: msg("Names of the server's environment variables that it may see, one a line."),
  },
  provider: { label: msg("Provider") },
  baseUrl: { label: msg("API address"), first: true, hint: msg("Anthropic needs none.") },
  apiKeyEnv: {
    label: msg("Variable that holds the key"),
    first: true,
    hint: msg("Its name in the server's environment, such as OPENAI_API_KEY. The key itself is never stored."),
  },
  maxSteps: { label: msg("Calls a turn"), placeholder: "100" },
  maxOutputTokens: { label: msg("Reply tokens") },
  historyTokens: { label: msg("History tokens"), placeholder: "80000" },
};

/** For kinds and other choices. One that is not here is shown as it is. */
const choiceNames: Record<string, string> = {
  shell: msg("Shell command"),
  "claude-code": "Claude Code",
  codex: "Codex",
  acp: msg("ACP agent"),
  llm: msg("Model API"),
  cursor: "Cursor",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
  anthropic: "Anthropic",
  "openai-compatible": msg("OpenAI-compatible"),
};

const controls: Record<string, Partial<RunnerField>> = {
  number: { type: "number" },
  integer: { type: "number" },
  boolean: { type: "switch" },
  array: { list: "lines", rows: 1 },
};

function fieldsIn(kind: string, { properties = {}, required = [] }: Schema, group = ""): RunnerField[] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    const path = group + name;
    if (path === "kind") return [];
    if (schema.type === "object") return fieldsIn(kind, schema, `${path}.`);
    const isNeeded = required.includes(path);
    const own = { label: schema.title ?? inWords(path), hint: schema.description };
    const words = schema.title ? own : (known[`${kind}.${path}`] ?? known[path] ?? own);
    const field = { name: `runner.${path}`, label: path, first: isNeeded, ...controls[String(schema.type)], ...words };
    const choices = schema.enum?.map((choice) => [choice, choiceNames[String(choice)] ?? choice]);
    const unset = isNeeded ? [] : [["", field.placeholder ?? msg("None")]];
    return { ...field, options: choices && Object.fromEntries([...unset, ...choices]) };
  });
}

type RunnerForms = Record<string, { label: string; fields: RunnerField[] }>;

/** The form of each kind in a union of runners' schemas. */
export function runnerFormsOf(union: z.ZodType): RunnerForms {
  const { oneOf, anyOf } = z.toJSONSchema(union, { io: "input", unrepresentable: "any" });
  return Object.fromEntries(
    (oneOf ?? anyOf ?? []).map((schema) => {
      const kind = String((schema.properties as Record<string, Schema>).kind?.const);
      return [kind, { label: schema.title ?? choiceNames[kind] ?? kind, fields: fieldsIn(kind, schema) }];
    }),
  );
}
