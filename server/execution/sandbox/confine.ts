import { mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isWithin } from "@/lib/core/shell";
import { realPath } from "@/server/execution/files";
import { type Launcher, STATUS_FD } from "@/server/execution/process/run";
import { type HostTmp, type Rule, readHostTmp, rulesFor, settle } from "./rules";

export interface Layout {
  /** The command's own folder for temporary files. A rule must let it write there. */
  scratch: string;
  rules: Rule[];
  /** Paths that must stay exactly where they are, if they are under /tmp. */
  inUse: string[];
  /** On macOS, clients keep their logins in the keychain. */
  keychain: boolean;
}

/** Starts commands within the layout, by `program`: bubblewrap, or on macOS `sandbox-exec`. */
export function confine(program: string, { scratch, rules: given, inUse, keychain }: Layout): Launcher {
  const rules = settle(given);
  const hostTmp = readHostTmp(realPath("/tmp") ?? "/tmp");
  const ownTmp = join(scratch, "tmp");
  // Not /tmp itself, where tools would find the caches that they left in the machine's, and could not write to them.
  const name = `lb-${basename(scratch)}`;
  mkdirSync(join(ownTmp, name), { recursive: true });
  const temporary = (TMPDIR: string): Record<string, string> => ({
    TMPDIR,
    XDG_RUNTIME_DIR: TMPDIR,
    CLAUDE_CODE_TMPDIR: TMPDIR,
  });

  if (process.platform === "darwin") {
    const profile = seatbeltProfile(rules, hostTmp, { keychain });
    return ({ file, args, cwd, env }) => ({
      file: program,
      args: ["-p", profile, file, ...args],
      cwd,
      env: { ...env, ...temporary(ownTmp) },
    });
  }
  const options = bubblewrapArguments(rules, ownTmp, hostTmp, inUse);
  // As root, tar gives each file its owner from the archive, which takes a capability.
  const asRoot: Record<string, string> = process.getuid?.() === 0 ? { TAR_OPTIONS: "--no-same-owner" } : {};
  // A socket's path may have only about a hundred bytes.
  const short = join(options.includes(ownTmp) ? hostTmp.path : ownTmp, name);
  return ({ file, args, cwd, env }) => ({
    file: program,
    args: [...options, "--chdir", realPath(cwd) ?? cwd, "--", file, ...args],
    cwd,
    env: { ...env, ...temporary(short), ...asRoot },
    reportsStatus: true,
  });
}

/** Where the machine's own /tmp is, for reading. Only /dev is a folder in which a mount point can be made. */
export const MIRROR = "/dev/.host-tmp";

const GPUS = /^(nvidia|dri$|kfd$|dxg$)/;

function mount({ path, access, isFolder }: Rule): string[] {
  if (access === "write" && isWithin(path, "/dev")) return ["--dev-bind", path, path];
  if (access !== "hide") return [access === "write" ? "--bind" : "--ro-bind", path, path];
  // Devices do not work through such a mount, so opening the file is refused.
  return isFolder ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

/**
 * /tmp is a folder of the command's own, which shows the machine's entries for reading. The few that hold a path of
 * `inUse` are mounted at their own place. The rest are links into a mirror, since a mount costs far more than a link,
 * and fails if its entry has just been deleted.
 */
function privateTmp(own: string, { path: tmp, shown, hidden }: HostTmp, inUse: string[]): Rule[] {
  const names = inUse.flatMap((path) => (isWithin(path, tmp) && relative(tmp, path).split("/")[0]) || []);
  const mounted = rulesFor(
    "read",
    [...new Set(names)].map((name) => join(tmp, name)),
  ).filter(({ path }) => names.includes(relative(tmp, path)) && !hidden.some(({ name }) => join(tmp, name) === path));
  for (const { name, isLink } of shown) {
    if (mounted.some(({ path }) => path === join(tmp, name))) continue;
    try {
      symlinkSync(isLink ? readlinkSync(join(tmp, name)) : join(MIRROR, name), join(own, name));
    } catch {
      // It has just been deleted.
    }
  }
  const masked = [...hidden, ...mounted.map(({ path, isFolder }) => ({ name: relative(tmp, path), isFolder }))];
  return [
    ...mounted,
    ...masked.map(({ name, isFolder }): Rule => ({ path: join(MIRROR, name), access: "hide", isFolder })),
  ];
}

/** Fills `ownTmp`, and returns the arguments that come before the folder to start in and the command. */
function bubblewrapArguments(rules: Rule[], ownTmp: string, hostTmp: HostTmp, inUse: string[]): string[] {
  const inTmp = rules.filter(({ path }) => isWithin(path, hostTmp.path));
  const writable = rules.filter(({ access }) => access === "write").map(({ path }) => path);
  // An owner who lets commands write to the machine's /tmp means that very folder.
  const sharesTmp = writable.some((path) => isWithin(hostTmp.path, path));
  const ofTmp = sharesTmp ? [] : privateTmp(ownTmp, hostTmp, [...inUse, ...inTmp.map(({ path }) => path)]);
  const mounts = [...ofTmp, ...rules.filter(({ path }) => path !== "/")];
  return [
    // Without its capabilities, not even root can undo a mount.
    ...["--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
    ...["--new-session", "--die-with-parent", "--json-status-fd", String(STATUS_FD)],
    ...[writable.includes("/") ? "--bind" : "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...readdirSync("/dev").flatMap((name) =>
      GPUS.test(name) ? ["--dev-bind-try", `/dev/${name}`, `/dev/${name}`] : [],
    ),
    ...(sharesTmp ? [] : ["--ro-bind", hostTmp.path, MIRROR, "--bind", ownTmp, hostTmp.path]),
    ...mounts.flatMap(mount),
    // Last, since the rules within a hidden folder have to make their mount points in it.
    ...mounts.flatMap(({ path, access, isFolder }) => (access === "hide" && isFolder ? ["--remount-ro", path] : [])),
  ];
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
const filter = ({ path, isFolder }: Rule): string => `(${isFolder ? "subpath" : "literal"} ${quoted(path)})`;

function statements(rule: Rule): string[] {
  const socket = `network-outbound (remote unix-socket ${filter(rule).replace("(literal", "(path-literal")})`;
  if (rule.access === "hide") return [`(deny file-read* file-write* ${filter(rule)})`, `(deny ${socket})`];
  const writing = rule.access === "write" ? "allow" : "deny";
  return [`(allow file-read* ${filter(rule)})`, `(${writing} file-write* ${filter(rule)})`, `(allow ${socket})`];
}

const ancestors = (path: string): string[] => (path === "/" ? [] : [dirname(path), ...ancestors(dirname(path))]);

/**
 * The profile for macOS's `sandbox-exec`, in which the last statement that matches wins. macOS cannot give a command
 * a /tmp of its own, so it may add to the machine's, and may not change what was there.
 */
export function seatbeltProfile(rules: Rule[], hostTmp: HostTmp, { keychain }: { keychain: boolean }): string {
  const sharesTmp = rules.some(({ path, access }) => access === "write" && isWithin(hostTmp.path, path));
  const inTmp = (entries: HostTmp["shown"], access: Rule["access"]): Rule[] =>
    entries.map(({ name, isFolder }) => ({ path: join(hostTmp.path, name), access, isFolder }));
  const ofTmp = sharesTmp ? [] : [...inTmp(hostTmp.shown, "read"), ...inTmp(hostTmp.hidden, "hide")];
  const onTheWay = new Set(rules.flatMap(({ path, access }) => (access === "hide" ? [] : ancestors(path))));
  return [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|dtracehelper|stdout|stderr|fd/[0-9]+)$"))',
    // Apple's compilers keep their caches here, whatever TMPDIR says.
    '(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/(C/|T/xcrun_db)"))',
    `(allow file-write* (subpath ${quoted(hostTmp.path)}))`,
    // Each of these would have a program outside the sandbox act for the command.
    "(deny appleevent-send lsopen job-creation)",
    "(deny signal)",
    "(allow signal (target same-sandbox))",
    keychain
      ? '(allow file-write* (regex #"^/Users/[^/]+/Library/Keychains/"))'
      : '(deny file-read* (regex #"^/Users/[^/]+/Library/Keychains/"))',
    ...[...ofTmp, ...rules].flatMap(statements),
    // Finding a real path reads every folder on the way to it, hidden or not.
    ...[...onTheWay].map((path) => `(allow file-read-metadata (literal ${quoted(path)}))`),
  ].join("\n");
}
