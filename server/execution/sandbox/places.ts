import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import { pathsReadBy } from "@/lib/decisions/landing/pins";
import type { Hashes, SandboxPolicy } from "@/lib/model/sandbox";
import type { Workspace } from "@/lib/model/settings";
import { fromHome, realPath, xdgDefaults, xdgHome } from "@/server/execution/files";

const under = (folder: string, names: string): string[] => names.split(/,\s*/).map((name) => join(folder, name));
const namedBy = (variables: string): string[] =>
  variables
    .split(/,\s*/)
    .flatMap((name) => process.env[name]?.replace(/^unix:\/\//, "").split(delimiter) ?? [])
    .filter(isAbsolute);

export const searchPath = (): string[] => namedBy("PATH");

/** Holds the session's bus, its keyring, and the agents of gpg and ssh. */
export const runtimeFolders = (): string[] => [`/run/user/${process.getuid?.()}`, ...namedBy("XDG_RUNTIME_DIR")];

/** Keys, logins, and sockets that act as the user. Agent clients' logins are named by their runners. */
export function credentials(): string[] {
  const inConfig = `gh, hub, glab-cli, git/credentials, gcloud, doctl, hcloud, rclone, op, sops, containers/auth.json,
    github-copilot, google-chrome, google-chrome-beta, chromium, BraveSoftware, microsoft-edge, vivaldi, opera, mozilla`;
  return [
    ...under(
      homedir(),
      `.ssh, .gnupg, .aws, .azure, .kube, .docker, .oci, .fly, .vault-token, .terraform.d/credentials.tfrc.json, .s3cfg,
      .boto, .pgpass, .git-credentials, .git-credential-cache, .pypirc, .gem/credentials, .password-store, .1password, .pki,
      .Xauthority, .bash_history, .zsh_history, .mozilla, .thunderbird, .var/app, snap/firefox, snap/chromium, .colima,
      .orbstack/run, .lima, Library/Cookies, Library/Safari, Library/Containers/com.apple.Safari,
      Library/Containers/com.docker.docker`,
    ),
    ...under(join(homedir(), "Library/Application Support"), "Google/Chrome, Chromium, Firefox, BraveSoftware, Arc"),
    ...under(fromHome(xdgDefaults.CONFIG), inConfig),
    ...under(xdgHome("CONFIG"), inConfig),
    ...under(xdgHome("DATA"), "keyrings, kwalletd"),
    ...under(xdgHome("CACHE"), "git/credential"),
    ...under("/run", "docker.sock, docker, containerd, podman, dbus/system_bus_socket, systemd/private, secrets"),
    "/var/run/docker.sock",
    ...namedBy(`SSH_AUTH_SOCK, DOCKER_HOST, DOCKER_CONFIG, GNUPGHOME, GH_CONFIG_DIR, KUBECONFIG, CLOUDSDK_CONFIG,
      AZURE_CONFIG_DIR, AWS_SHARED_CREDENTIALS_FILE, GOOGLE_APPLICATION_CREDENTIALS`),
  ];
}

/** A login that serves git's hosts as well as registries, so that only set-up gets it. */
export const SETUP_LOGIN = "~/.netrc";

const systemFolders = [
  ...under(
    "/",
    "bin, sbin, lib, lib64, etc, dev, proc, sys, run, nix, snap, System, Library, private/etc, opt/homebrew",
  ),
  ...under("/usr", "bin, sbin, lib, lib64, libexec, include, share, local/bin, local/lib, local/include, local/Cellar"),
];
const toolchainsAtHome = ".nvm, .volta, .bun, .deno, .pyenv, .rbenv, .rustup, .cargo, .sdkman, .asdf, .local/lib";

/** Whether a real path can be one check's own: it is no program of the machine's, and holds nothing that all need. */
export function canBeHeld(path: string, needed: string[] = []): boolean {
  const real = (paths: string[]): string[] => paths.flatMap((each) => realPath(each) ?? []);
  const programs = real([...searchPath(), dirname(process.execPath)]);
  const common = real([homedir(), "~/.local", "/usr/local", tmpdir(), "/tmp", "/var/tmp", ...needed]);
  const holdsAny = (folder: string, paths: string[]): boolean => paths.some((each) => isWithin(each, folder));
  const toolchains = programs
    .flatMap((folder) => (/^(bin|shims)$/.test(basename(folder)) ? dirname(folder) : []))
    .filter((folder) => !holdsAny(folder, common));
  const installed = [...systemFolders, ...toolchains, ...real(under(homedir(), toolchainsAtHome))];
  return (
    !holdsAny(path, [...common, ...programs]) &&
    !programs.includes(dirname(path)) &&
    !installed.some((folder) => isWithin(path, folder))
  );
}

/** Past this much, a file is known by its size and its change time, which cannot be set back. */
const BYTES_READ = 8_000_000;
const MOST_ENTRIES = 5000;
/** Running a check rewrites these, or they are too large to walk. */
const LEFT_OUT = /^(\.git|node_modules|\.venv|__pycache__|\.pytest_cache|\.DS_Store)$/;

function hashOf(top: string): string {
  const hash = createHash("sha256");
  const queue = [""];
  let bytes = 0;
  for (const name of queue) {
    const path = join(top, name);
    hash.update(`\0${name}\0`);
    try {
      const facts = statSync(path, { bigint: true });
      if (facts.isDirectory()) {
        const names = readdirSync(path).filter((entry) => !LEFT_OUT.test(entry));
        queue.push(
          ...names
            .sort()
            .slice(0, MOST_ENTRIES - queue.length)
            .map((entry) => join(name, entry)),
        );
      } else if (facts.isFile()) {
        bytes += Number(facts.size);
        hash.update(bytes <= BYTES_READ ? readFileSync(path) : `${facts.size} ${facts.ctimeNs}`);
      }
    } catch {
      hash.update("unreadable");
    }
  }
  return hash.digest("hex");
}

/**
 * The hashes of the files and folders outside the repository that a check names, as they are at this very moment.
 * The machine's programs are left out, and so is what the goal lets every command write.
 */
export function hashNamedFiles(
  command: string,
  { workspace, policy, hidden }: { workspace: Workspace | null; policy: SandboxPolicy; hidden: boolean },
): Hashes {
  const writable = hidden ? [] : policy.write.flatMap((path) => realPath(path) ?? []);
  return Object.fromEntries(
    pathsReadBy(command).flatMap((named) => {
      const path = realPath(named);
      if (!path || writable.some((folder) => isWithin(path, folder))) return [];
      return canBeHeld(path, workspace?.checkout ? [workspace.checkout] : []) ? [[named, hashOf(path)]] : [];
    }),
  );
}
