import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder, writeFiles } from "@/server/execution/git/testing";
import { seatbeltProfile } from "./confine";
import { canBeHeld } from "./places";
import { settle } from "./rules";

const rules = (...lines) =>
  lines.map((line) => {
    const [, access, path] = /^(\w+) (.*)$/.exec(line);
    return { access, path, isFolder: !/\.\w+$/.test(path) };
  });

test("inner rules come last, and a rule to read opens what is hidden without closing what is writable", () => {
  const given = rules("write /a/data/card", "read /a/data/git", "hide /a/data", "hide /a/data/x", "read /b");
  given.push(...rules("write /c", "read /c", "read /c/d", "hide /e", "read /e", "hide /a/database"));
  expect(settle(given)).toEqual(
    rules("write /c", "hide /a/data", "read /a/data/git", "hide /a/database", "write /a/data/card"),
  );
});

test("a check can hold a file of the user's, but no program, and no folder that others need", () => {
  const home = temporaryFolder();
  writeFiles(home, { "held/a.sh": "", "tools/go/bin/go": "", ".local/bin/uv": "", "work/project/a.js": "" });
  vi.stubEnv("HOME", home);
  vi.stubEnv("PATH", `${home}/tools/go/bin:${home}/.local/bin:/usr/bin`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const at = (paths) => paths.map((path) => join(home, path));
  const held = [...at(["held", "held/a.sh", ".local/share/held", "work/project/hidden.sh"]), "/opt/held/a.sh"];
  const common = [
    ...at(["", "tools", "tools/go/src", ".local/bin/uv", "work", "work/project"]),
    "/usr/bin/env",
    "/tmp",
  ];
  expect([...held, ...common].filter((path) => canBeHeld(path, at(["work/project"])))).toEqual(held);
});

test("the Seatbelt profile denies first, and ends with the innermost rules", () => {
  const given = settle(rules('hide /Users/a/my "data"', 'write /Users/a/my "data"/card', "hide /Users/a/check.sh"));
  const hostTmp = {
    path: "/private/tmp",
    shown: [{ name: "repo", isFolder: true }],
    hidden: [{ name: "ssh-1", isFolder: true }],
  };
  const lines = seatbeltProfile(given, hostTmp, { keychain: false }).split("\n");
  const inOrder = [
    "(deny file-write*)",
    '(allow file-write* (subpath "/private/tmp"))',
    '(deny file-read* (regex #"^/Users/[^/]+/Library/Keychains/"))',
    '(deny file-write* (subpath "/private/tmp/repo"))',
    '(deny network-outbound (remote unix-socket (subpath "/private/tmp/ssh-1")))',
    '(deny file-read* file-write* (literal "/Users/a/check.sh"))',
    '(deny file-read* file-write* (subpath "/Users/a/my \\"data\\""))',
    '(allow file-write* (subpath "/Users/a/my \\"data\\"/card"))',
    '(allow file-read-metadata (literal "/Users/a/my \\"data\\""))',
  ];
  expect(lines.filter((line) => inOrder.includes(line))).toEqual(inOrder);
  expect(seatbeltProfile(given, hostTmp, { keychain: true })).not.toMatch(/deny.*Keychains/);
});
