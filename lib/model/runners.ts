import { z } from "zod";
import { line, listOf, path, rule, seconds, shellCommand, webUrl } from "./fields";

/** Upper case only, which also turns away a key that was pasted in place of its variable's name. */
const variableName = z
  .string()
  .trim()
  .max(100)
  .regex(/^[A-Z_][A-Z0-9_]*$/, rule("input.notAVariable"))
  .refine((name) => !name.startsWith("LOOPBOARD_"), rule("input.ownVariable"));

const passEnv = listOf(variableName).optional().describe("Names of the server's variables to let through.");
const program = path.optional().describe("The program to run. Default: the client's usual name, found on PATH.");
const model = line.regex(/^[^-]/, rule("input.startsWithDash"));
const args = listOf(path).optional().describe("More arguments for the program.");
const projectSettings = z.boolean().optional().describe("Load the repository's settings, hooks and MCP servers.");
const silenceSeconds = seconds
  .optional()
  .describe("How long it may say nothing, with no tool running, before it counts as hung. Default: 600.");
const dollars = z.number().min(0);

const prices = z
  .strictObject({ input: dollars, output: dollars, cachedInput: dollars.optional(), cacheWrite: dollars.optional() })
  .describe("Dollars for a million tokens.");
export type Prices = z.infer<typeof prices>;

const endpoint = webUrl.refine((url) => !/^https?:\/\/[^/]*@/i.test(url), rule("input.passwordInEndpoint"));

export const acpPresets = ["cursor", "gemini", "opencode"] as const;
export type AcpPreset = (typeof acpPresets)[number];

export const llmProviders = ["anthropic", "openai-compatible"] as const;

const metered = { prices: prices.optional(), silenceSeconds, passEnv };
const clientFields = { path: program, model: model.optional(), args, projectSettings, ...metered };

/** Every kind of runner. The server finds the module of each in `server/execution/runners/KIND/runner.ts`. */
export const runners = [
  { label: "Shell command", schema: z.strictObject({ kind: z.literal("shell"), command: shellCommand, passEnv }) },
  { label: "Claude Code", schema: z.strictObject({ kind: z.literal("claude-code"), ...clientFields }) },
  { label: "Codex", schema: z.strictObject({ kind: z.literal("codex"), ...clientFields }) },
  {
    label: "ACP agent",
    schema: z
      .strictObject({
        kind: z.literal("acp"),
        preset: z.enum(acpPresets).optional(),
        command: path.optional().describe("The program to run, without arguments. Default: the preset's."),
        args: listOf(path).optional().describe("The program's arguments. Default: the preset's."),
        projectSettings,
        ...metered,
      })
      .refine((config) => config.preset ?? config.command, { path: ["command"], error: rule("input.needsCommand") }),
  },
  {
    label: "Model API",
    schema: z
      .strictObject({
        kind: z.literal("llm"),
        provider: z.enum(llmProviders),
        model,
        baseUrl: endpoint.optional().describe("The API's address, such as https://api.openai.com/v1."),
        apiKeyEnv: variableName.optional().describe("The name of the server's variable that holds the key."),
        ...metered,
        maxOutputTokens: z
          .int()
          .min(1)
          .optional()
          .describe("The longest reply. Default: 16,000 for Anthropic, else the endpoint's own."),
        historyTokens: z
          .int()
          .min(1000)
          .optional()
          .describe("Roughly how much of the conversation the model is sent. Default: 80,000."),
        maxSteps: z.number().int().min(1).max(1000).optional().describe("Model calls in one turn. Default: 100."),
      })
      .refine((config) => config.provider === "anthropic" || config.baseUrl, {
        path: ["baseUrl"],
        error: rule("input.needsBaseUrl"),
      }),
  },
];

type Schema = (typeof runners)[number]["schema"];

export const runnerSchema = z.discriminatedUnion("kind", runners.map(({ schema }) => schema) as [Schema, ...Schema[]]);
export type RunnerConfig = z.infer<typeof runnerSchema>;
export type RunnerKind = RunnerConfig["kind"];
export type ConfigOf<Kind extends RunnerKind> = Extract<RunnerConfig, { kind: Kind }>;

export const runnerKinds: RunnerKind[] = runners.map(({ schema }) => schema.shape.kind.value);

export const runnerLabels = Object.fromEntries(
  runners.map(({ label, schema }) => [schema.shape.kind.value, label]),
) as Record<RunnerKind, string>;

export const acpPresetLabels: Record<AcpPreset, string> = {
  cursor: "Cursor",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
};

export function runnerLabel(config: RunnerConfig): string {
  if (config.kind === "acp" && config.preset) return acpPresetLabels[config.preset];
  return config.kind === "llm" ? config.model : runnerLabels[config.kind];
}
