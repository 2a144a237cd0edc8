import { hash } from "node:crypto";
import { mkdir, mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { clipStart } from "@/lib/core/text";
import { lines, type Phrase, say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { VerifyJob } from "@/lib/model/checking";
import { type Picture, type PicturePair, type PreviewSetting, pagesOf, type Screen } from "@/lib/model/preview";
import { timeoutOf } from "@/lib/model/settings";
import type { Verdict } from "@/lib/model/verdict";
import { type Side, type Sitting, withSitting } from "@/lib/oracle/pictured";
import { pictureId } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { packageRoot } from "@/server/base/package";
import { type RunningApp, withApp } from "@/server/execution/app/app";
import { commandToInstallBrowser, findBrowsers } from "@/server/execution/app/browser";
import type { CameraJobs } from "@/server/execution/app/camera";
import { treeOf } from "@/server/execution/git/trees";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runProcess, tailWith } from "@/server/execution/process/run";
import { inSandbox, removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";
import { causeOf, withChecker } from "./checker";
import type { Target } from "./checkout";

const LOG_CHARS = 1500;

/** Photographs one card's app on both sides. The app runs in the checks' checkout, and cannot reach `folder`. */
class Photographer {
  private readonly kept = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly job: VerifyJob & { preview: PreviewSetting },
    private readonly browsers: string[],
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  async sit(): Promise<Sitting> {
    const { since, tip, candidate: commit, preview } = this.job;
    const [base, candidate] = [await this.shoot("base", since ?? tip), await this.shoot("candidate", commit)];
    const pages = pagesOf(preview);
    const has = (side: Side, at: number): boolean => !("down" in side) && "status" in (side[at] ?? {});
    const pictures: Picture[] = [];
    for (const [at, page] of pages.entries()) {
      const pair = (screen: Screen): Promise<PicturePair> =>
        this.pair(`${at}-${screen}.png`, has(base, at), has(candidate, at));
      pictures.push({ page, ...(await pair("desktop")), phone: await pair("phone") });
    }
    return { base, candidate, pictures };
  }

  private async shoot(side: Target["side"], commit: string): Promise<Side> {
    const { host, job, browsers, signal } = this;
    const { workspace, policy, preview } = job;
    const folder = join(this.folder, side);
    await mkdir(folder);
    let printed = "";
    const onOutput = (text: string): void => {
      printed = tailWith(printed, text);
    };
    const down = (why: Phrase, output: string): Side => {
      const end = clipStart(host.redact(stripVTControlCharacters(output)).replaceAll("\0", "").trim(), LOG_CHARS);
      return { down: lines(why, end) };
    };

    let seen: Side | { noBrowser: string } | undefined;
    const serve = async ({ root, cwd }: { root: string; cwd: string }): Promise<void> => {
      const confinement = { purpose: "check", root, workspace, policy } as const;
      const visit = ({ address }: RunningApp): Promise<CameraJobs["shoot"]["result"]> => {
        const urls = pagesOf(preview).map((page) => `http://localhost:${address.port}${page}`);
        return this.camera("shoot", { browsers, urls, folder });
      };
      // A page that hangs or crashes the browser is as much the app's doing as a command that ends.
      seen = await withApp(host, { command: preview.command, cwd, confinement, signal, onOutput }, visit).catch(
        (error) => down(causeOf(host, signal, error), printed),
      );
    };
    const target = { side, commit, tree: await treeOf(workspace.gitDir, commit) };
    const setUpOutput = await withChecker(host, job, signal, (checker) =>
      checker.inCheckout(target, preview.command, serve),
    );
    if (seen && "noBrowser" in seen)
      throw new Explained(
        say("row.pictures.browserFails", { why: seen.noBrowser, command: commandToInstallBrowser() }),
      );
    return seen ?? down(say("row.pictures.setUpFailed"), setUpOutput);
  }

  /** In a sandbox of its own, since the pages that it opens are an agent's. */
  private async camera<Name extends keyof CameraJobs>(
    name: Name,
    input: CameraJobs[Name]["input"],
  ): Promise<CameraJobs[Name]["result"]> {
    const { host, job, folder, signal, browsers } = this;
    const read = [packageRoot, process.execPath, ...browsers];
    const policy = { ...job.policy, write: [] };
    const confinement = { purpose: "check", root: folder, workspace: null, policy, read } as const;
    let answer = "";
    const { exitCode, timedOut, output } = await inSandbox(host, confinement, "", ({ launcher }) =>
      runProcess({
        ...{ file: process.execPath, args: [join(packageRoot, "dist", "camera.js"), name], cwd: folder },
        ...{ env: allowedEnvironment(), launcher, tag: `${host.processTag}/camera`, signal },
        timeoutMs: timeoutOf(job.checks) * 1000,
        input: JSON.stringify(input),
        onOutput(text, stream) {
          if (stream === "stdout") answer += text;
        },
      }),
    );
    signal.throwIfAborted();
    if (exitCode === 0) return JSON.parse(answer);
    if (timedOut) throw new Explained(say("row.pictures.tooSlow", { seconds: timeoutOf(job.checks) }));
    throw new Explained(say("row.pictures.cameraFailed", { output: clipStart(output.trim(), LOG_CHARS) }));
  }

  private async pair(name: string, hasBefore: boolean, hasAfter: boolean): Promise<PicturePair> {
    const [before, after] = [join(this.folder, "base", name), join(this.folder, "candidate", name)];
    const pair = {
      before: hasBefore ? await this.keep(before) : null,
      after: hasAfter ? await this.keep(after) : null,
    };
    if (!hasBefore || !hasAfter || pair.before === pair.after) return { ...pair, changed: pair.before !== pair.after };
    const difference = join(this.folder, name);
    const changeAt = await this.camera("compare", { before, after, difference });
    if (changeAt === null) return { ...pair, changed: false };
    return { ...pair, changed: true, difference: await this.keep(difference), changeAt };
  }

  /** A picture is named by its content, so one that many verdicts show is stored once. */
  private async keep(file: string): Promise<string> {
    const png = await readFile(file);
    const id = pictureId(this.job.goal, hash("sha256", png).slice(0, 32));
    if (!this.kept.has(id)) this.host.artifacts.append(id, png.toString("base64"));
    this.kept.add(id);
    return id;
  }
}

async function sittingFor(host: Host, job: VerifyJob, preview: PreviewSetting, signal: AbortSignal): Promise<Sitting> {
  const browsers = await findBrowsers();
  if (browsers.length === 0) return { unseen: say("row.pictures.noBrowser", { command: commandToInstallBrowser() }) };
  await mkdir(scratchRoot(host), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(scratchRoot(host), "pictures-"));
  try {
    return await new Photographer(host, { ...job, preview }, browsers, folder, signal).sit();
  } catch (error) {
    return { unseen: causeOf(host, signal, error) };
  } finally {
    await removeScratch(folder);
  }
}

/** For a goal with a preview, adds pictures of its pages to the verdict of work that may yet land. */
export async function withPictures(
  host: Host,
  job: VerifyJob,
  verdict: Verdict,
  signal: AbortSignal,
): Promise<Verdict> {
  const mayLand = verdict.outcome === "passed" || verdict.outcome === "needs_person";
  if (!job.preview || !mayLand || verdict.files.length === 0) return verdict;
  return withSitting(verdict, job.card.kind, await sittingFor(host, job, job.preview, signal));
}
