import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { VerifyJob } from "@/lib/model/checking";
import { sandboxPolicy } from "@/lib/model/sandbox";
import type { Workspace } from "@/lib/model/settings";
import type { CheckRun, Verdict } from "@/lib/model/verdict";
import { fromFirstFailure } from "@/lib/oracle/excerpt";
import { PROJECT_FILE } from "@/lib/oracle/project-file";
import { manifestFiles } from "@/lib/oracle/suggest";
import { type Host, workDirOf } from "@/server/base/host";
import { openHost } from "@/server/cluster/host";
import { holdBackFrom } from "@/server/execution/checks/candidate";
import { type ProjectSetup, previewAt, setupAt } from "@/server/execution/checks/project-setup";
import { removeWhole } from "@/server/execution/files";
import { commitTree } from "@/server/execution/git/commits";
import { asUser } from "@/server/execution/git/git";
import { treeOf } from "@/server/execution/git/trees";
import { takeIn } from "@/server/execution/git/user-repository";
import { runTask } from "@/server/execution/tasks/run";
import { type Checkout, projectFolder, takeTree } from "./checkout";

const KEY = "PROVE";

export interface Terms {
  checkout: Checkout;
  base: string;
  folder: string;
  setup: ProjectSetup;
}

export async function termsFor(checkout: Checkout, base: string): Promise<Terms> {
  const folder = await projectFolder(checkout, base, [PROJECT_FILE, ...manifestFiles]);
  return { checkout, base, folder, setup: await setupAt(checkout.root, base, folder, asUser) };
}

type Kind = VerifyJob["card"]["kind"];

/** A run's whole output goes with the temporary folder, so what is kept of a failure starts where that is reported. */
async function standingAlone(host: Host, { artifact, ...run }: CheckRun): Promise<CheckRun> {
  const whole = artifact && run.exitCode !== 0 ? (await host.artifacts.read(artifact, 0, 2 ** 21)).text : "";
  return { ...run, output: fromFirstFailure(whole) ?? run.output, artifact: null };
}

async function judgeIn(host: Host, terms: Terms, kind: Kind, signal: AbortSignal): Promise<Verdict> {
  const { checkout, base, folder } = terms;
  const { root, head } = checkout;
  const { checks, scope } = terms.setup;
  const gitDir = join(host.dataDir, "repository.git");
  const place = { repo: root, gitDir, userRepo: root, checkout: root, folder };
  const workspace: Workspace = { ...place, baseBranch: null, branch: "prove", copy: [] };
  await takeIn(workspace, base);
  const work = await takeTree(checkout, workspace);
  const made = await holdBackFrom(host, workspace, await commitTree(gitDir, work.tree, [base], "The work"), []);
  const heldBack = [...work.heldBack, ...made.heldBack].map(({ path, why, line }) => ({ path, why, line }));
  const card = { key: `${KEY}-1`, title: "", kind, check: null, writeScope: [], rootCause: null, merges: null };
  const input: VerifyJob = {
    ...{ goal: KEY, workspace, tip: base, checks, scope, quarantined: [], policy: sandboxPolicy({ checks }) },
    ...{ card: { ...card, boardless: true }, candidate: made.commit, heldBack, since: null, rerun: false },
    preview: await previewAt(workspace, base),
  };
  const { verdict } = await runTask(host, { type: "verify", input }, { signal, leaving: signal });
  const isHead = (await treeOf(gitDir, made.commit)) === (await treeOf(gitDir, head));
  const rows = await Promise.all(
    verdict.rows.map(async (row) => ({
      ...row,
      runs: await Promise.all(row.runs.map((run) => standingAlone(host, run))),
    })),
  );
  // The pictures go with the temporary folder too.
  return {
    ...verdict,
    rows,
    pictures: undefined,
    candidate: isHead ? head : null,
    ...(heldBack.length > 0 && { heldBack }),
  };
}

/** Has the oracle judge a checkout's work, in a temporary folder. A signal stops the checks, and it then gives null. */
export async function judgeCheckout(terms: Terms, kind: Kind): Promise<Verdict | null> {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  const dataDir = await realpath(await mkdtemp(join(tmpdir(), "loopboard-prove-")));
  try {
    return await judgeIn(await openHost("prove", dataDir), terms, kind, stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return null;
    throw error;
  } finally {
    await removeWhole(workDirOf(dataDir));
    await removeWhole(dataDir);
  }
}
