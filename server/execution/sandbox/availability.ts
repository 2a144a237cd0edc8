import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import which from "which";
import { commandToMend, describeLack, type Lack } from "@/lib/decisions/leases/sandbox";
import { type Phrase, say, shortened } from "@/lib/messages/message";
import { Explained, phraseOf } from "@/lib/messages/refusal";
import { readSettings } from "@/server/base/settings";
import { removeWhole, textOrEmpty } from "@/server/execution/files";
import { runShell } from "@/server/execution/process/run";
import { confine } from "./confine";
import { rulesFor } from "./rules";

const RETRY_MS = 2000;
const TRIAL_MS = 20_000;
const TRIAL = 'echo allowed > own; echo written > "$PLACE/kept"; cat "$PLACE/hidden/secret"; exit 0';

export type Availability = { state: "on"; program: string } | { state: "off" } | ({ state: "missing" } & Lack);

/** Throws unless a command runs, and is refused both a write and a read. */
async function prove(program: string): Promise<void> {
  const place = await mkdtemp(join(tmpdir(), "loopboard-sandbox-"));
  const [scratch, hidden, kept] = [join(place, "scratch"), join(place, "hidden"), join(place, "kept")];
  try {
    await Promise.all([mkdir(scratch), mkdir(hidden)]);
    await Promise.all([writeFile(kept, ""), writeFile(join(hidden, "secret"), "forbidden-text")]);
    const rules = [...rulesFor("hide", [hidden]), ...rulesFor("write", [scratch])];
    const { startError, output } = await runShell(TRIAL, {
      cwd: scratch,
      env: { PATH: "/usr/bin:/bin", PLACE: place },
      launcher: confine(program, { scratch, rules, inUse: [place], keychain: false }),
      tag: "sandbox-trial",
      timeoutMs: TRIAL_MS,
    });
    if (!existsSync(join(scratch, "own")))
      throw new Explained(output.trim() || startError || say("sandbox.ranNothing", { program }));
    if (output.includes("forbidden-text") || (await readFile(kept, "utf8")))
      throw new Explained(say("sandbox.leaks", { program }));
  } finally {
    await removeWhole(place);
  }
}

async function remedy(installed: boolean): Promise<string | null> {
  if (process.platform !== "linux") return null;
  const setting = async (name: string): Promise<string> => (await textOrEmpty(`/proc/sys/${name}`)).trim();
  return commandToMend({
    installed,
    isRoot: process.getuid?.() === 0,
    hasProgram: (name) => ["/usr/bin", "/sbin"].some((folder) => existsSync(join(folder, name))),
    appArmorRestricts: (await setting("kernel/apparmor_restrict_unprivileged_userns")) === "1",
    namespacesOff: (await setting("user/max_user_namespaces")) === "0",
  });
}

async function look(): Promise<Availability> {
  if (readSettings().LOOPBOARD_SANDBOX === "off") return { state: "off" };
  const name = process.platform === "darwin" ? "sandbox-exec" : "bwrap";
  const program = await which(name, { nothrow: true, path: [process.env.PATH, "/usr/bin"].join(delimiter) });
  if (!program) return { state: "missing", cause: say("sandbox.notInstalled", { name }), command: await remedy(false) };
  return prove(program).then(
    () => ({ state: "on", program }),
    async (error) => ({ state: "missing", cause: shortened(phraseOf(error), 300), command: await remedy(true) }),
  );
}

let latest: Promise<Availability> | undefined;

/** Whether this machine has a sandbox that works. One that is missing is looked for again, so installing it is enough. */
export function sandboxAvailability(): Promise<Availability> {
  latest ??= look().then((found) => {
    if (found.state === "missing") {
      setTimeout(() => {
        latest = undefined;
      }, RETRY_MS).unref();
    }
    return found;
  });
  return latest;
}

export async function problemWithSandbox(): Promise<Phrase | null> {
  const availability = await sandboxAvailability();
  return availability.state === "missing" ? describeLack(availability) : null;
}
