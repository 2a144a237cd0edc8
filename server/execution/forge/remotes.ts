import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { REPOSITORY, type Repository, repositoryFor } from "@/lib/model/forge";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { asUser, tryGit } from "@/server/execution/git/git";
import { capture } from "@/server/execution/process/capture";
import { allowedEnvironment } from "@/server/execution/process/environment";
import type { Forge } from "./forge";
import { defaultHost, requireHost } from "./gh";
import { GitHub } from "./github";

export interface Remote extends Repository {
  /** As git takes it. It may hold a password. */
  url: string;
}

const address =
  /^(?:([a-z+]+):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/|(?:[^@/]+@)?([^/:]+):\/?)([^/]+\/[^/]+?)(?:\.git)?\/?$/i;

/** `github-work` may be the user's name for github.com. This asks no server. */
async function behindAlias(host: string): Promise<string> {
  const { stdout } = await capture("ssh", ["-G", "--", host], { env: allowedEnvironment(), timeout: 10_000 });
  return /^hostname (\S+)$/m.exec(stdout)?.[1] ?? host;
}

async function remoteAt(url: string): Promise<Remote | null> {
  const [, scheme = "ssh", first, second, name = ""] = address.exec(url) ?? [];
  const given = (first ?? second)?.toLowerCase();
  if (!given || !REPOSITORY.test(name)) return null;
  const host = scheme.includes("ssh") && given !== defaultHost() ? await behindAlias(given) : given;
  return { host: host.replace(/^(ssh|www)\.(?=github\.com$)/, ""), name, url };
}

/** The repository that a remote's pushes go to. Null where there is no such remote, or it is on no forge. */
export async function remoteNamed({ userRepo, gitDir }: Workspace, remote: string): Promise<Remote | null> {
  const read = async (...args: string[]): Promise<string> => (await tryGit(userRepo ?? gitDir, args, asUser)).stdout;
  // The user's git may rewrite a short form to an address, or an address to a mirror.
  return (
    (await remoteAt(await read("remote", "get-url", "--push", remote))) ??
    remoteAt(await read("config", `remote.${remote}.url`))
  );
}

export async function originOf(workspace: Workspace): Promise<Remote> {
  return (await remoteNamed(workspace, "origin")) ?? refuse("workspace_unavailable", say("forge.noOrigin"));
}

/** The repository whose issues a goal reads: the one that is named, or else origin, and never one that gh picks. */
export async function issuesRepository(workspace: Workspace | null, named: string | undefined): Promise<Repository> {
  const isGit = workspace?.baseBranch ? workspace : null;
  if (named)
    return repositoryFor(
      named,
      (isGit && (await remoteNamed(isGit, "origin"))) ?? { host: defaultHost(), name: named },
    );
  return repositoryFor(named, await originOf(isGit ?? refuseField("repo", say("request.noRepository"))));
}

/** The one place that chooses a kind of forge. */
export async function forgeOf(host: Host, repo: Repository, signal: AbortSignal): Promise<Forge> {
  if (!REPOSITORY.test(`${repo.host}/${repo.name}`)) refuseField("repo", say("forge.badRepository"));
  await requireHost(repo.host, signal);
  return new GitHub(repo, host.redact, signal);
}
