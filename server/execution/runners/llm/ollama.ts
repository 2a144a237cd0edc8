import { z } from "zod";
import type { ConfigOf } from "@/lib/model/runners";
import { fetchOutside } from "@/server/base/proxy";
import { withDeadline } from "@/server/execution/async";

const ANSWER_MS = 5000;

const loadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});

/**
 * The tokens that Ollama gives this model; null for any other endpoint. Its /v1 takes no setting for them, and drops the
 * oldest messages of a longer request without a word.
 */
export async function ollamaContext(
  { baseUrl, model, apiKeyEnv }: ConfigOf<"llm">,
  signal: AbortSignal,
): Promise<number | null> {
  const root = baseUrl?.match(/^(.*)\/v1\/?$/)?.[1];
  // A hosted API has both TLS and a key, and is not asked.
  if (!root || (root.startsWith("https:") && apiKeyEnv)) return null;
  const loaded = async (): Promise<z.infer<typeof loadedSchema>["models"]> => {
    const reply = await fetchOutside(`${root}/api/ps`, { redirect: "manual", signal: withDeadline(signal, ANSWER_MS) });
    return loadedSchema.parse(await reply.json()).models;
  };
  try {
    await loaded();
    // With no prompt this only loads the model, and only a loaded one shows its context.
    const load = { method: "POST", body: JSON.stringify({ model }), redirect: "manual", signal } as const;
    await (await fetchOutside(`${root}/api/generate`, load)).text();
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    return (await loaded()).find(({ name }) => names.includes(name.toLowerCase()))?.context_length || null;
  } catch {
    // Whatever is wrong with the endpoint, the model call will say.
    return null;
  }
}
