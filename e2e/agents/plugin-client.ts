import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../support/temporary";
import { signIn, stockPath } from "./support/clients";
import type { ClientName } from "./support/install";
import { type ModelRequest, startModel } from "./support/model";

/** A public client in an empty home, signed in to a scripted model. */
export async function client(name: ClientName, variables: Record<string, string> = {}) {
  const model = await startModel();
  onTestFinished(() => model.close());
  const PATH = await stockPath(temporaryFolder("bin"), [name]);
  const env = { ...signIn(temporaryFolder("home"), model.url), PATH, ...variables };
  const run = (args: string[], cwd = temporaryFolder("cwd"), input = "") =>
    execa(join(PATH, name), args, { env, extendEnv: false, cwd, input });
  return { model, run, programs: PATH };
}

/** The JSON that the last tool replied with, as the model is shown it. */
export function lastReply({ body }: ModelRequest) {
  const blocks = JSON.parse(body).messages.flatMap(({ content }) => content);
  const { content } = blocks.findLast(({ type }) => type === "tool_result");
  return JSON.parse((typeof content === "string" ? content : content[0].text).split("\n")[0]);
}
