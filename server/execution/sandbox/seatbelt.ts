import { dirname, join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import type { HostTmp } from "./host-tmp";
import type { Rule } from "./rules";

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
