import { realpathSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin } from "@/lib/core/shell";
import type { Access, Rule } from "./rules";

export const fromHome = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, () => homedir()));

const xdgDefaults = { CONFIG: "~/.config", DATA: "~/.local/share", CACHE: "~/.cache", STATE: "~/.local/state" };
export const xdgHome = (kind: keyof typeof xdgDefaults): string =>
  process.env[`XDG_${kind}_HOME`] || fromHome(xdgDefaults[kind]);

export function realPath(path: string): string | null {
  try {
    return realpathSync.native(fromHome(path));
  } catch {
    return null;
  }
}

/** A rule for each of the paths that exists. It is for the real path, so that no link leads round it. */
export function rulesFor(access: Access, paths: string[]): Rule[] {
  return paths.flatMap((given) => {
    const path = realPath(given);
    const facts = path && statSync(path, { throwIfNoEntry: false });
    return path && facts ? [{ path, access, isFolder: facts.isDirectory() }] : [];
  });
}

const under = (folder: string, names: string): string[] => names.split(/,\s*/).map((name) => join(folder, name));
const namedBy = (variables: string): string[] =>
  variables
    .split(/,\s*/)
    .flatMap((name) => process.env[name]?.replace(/^unix:\/\//, "").split(delimiter) ?? [])
    .filter(isAbsolute);

export const searchPath = (): string[] => namedBy("PATH");

/** Holds the session's bus, its keyring, and the agents of gpg and ssh. */
export const runtimeFolders = (): string[] => [`/run/user/${process.getuid?.()}`, ...namedBy("XDG_RUNTIME_DIR")];

/** Keys, logins, and sockets that act as the user. Agent clients' logins are in `clients.ts`. */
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
