import { say } from "@/lib/messages/message";
import type { ConfigOf } from "@/lib/model/runners";
import { watched } from "@/server/execution/runners/common/faults";
import type { Runner } from "@/server/execution/runners/common/runner";

/** A provider's usual key goes to that provider's own address only. Any other address must be given one by name. */
function keyVariable({ apiKeyEnv, provider, baseUrl }: ConfigOf<"llm">): string | null {
  if (apiKeyEnv) return apiKeyEnv;
  const origin = baseUrl && new URL(baseUrl).origin;
  if (provider === "anthropic") return !origin || origin === "https://api.anthropic.com" ? "ANTHROPIC_API_KEY" : null;
  return origin === "https://api.openai.com" ? "OPENAI_API_KEY" : null;
}

export const runner: Runner<"llm"> = {
  kind: "llm",
  keyVariable,
  async run(config, turn) {
    const name = keyVariable(config);
    if (name && !process.env[name]?.trim()) {
      const message = say("runner.noKey", { model: config.model, name });
      return { fault: { kind: "auth", message }, session: turn.session, lastMessage: null };
    }
    const { runModel } = await import("./run");
    return watched(config, turn, (inner) => runModel({ ...config, apiKeyEnv: name ?? undefined }, inner));
  },
};
