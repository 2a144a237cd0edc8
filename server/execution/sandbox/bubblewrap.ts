import { readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { isWithin } from "@/lib/core/shell";
import { STATUS_FD } from "@/server/execution/process/run";
import type { HostTmp } from "./host-tmp";
import { rulesFor } from "./places";
import type { Rule } from "./rules";

/** Where the machine's own /tmp is, for reading. Only /dev is a folder in which a mount point can be made. */
const MIRROR = "/dev/.host-tmp";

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
export function bubblewrapArguments(rules: Rule[], ownTmp: string, hostTmp: HostTmp, inUse: string[]): string[] {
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
