import { expect, test } from "vitest";
import { outsidePaths } from "@/lib/core/shell";
import { pathsReadBy } from "@/lib/decisions/landing/pins";
import { commandToMend, RefusedWrites } from "./sandbox";

test.each([
  ["sh ~/held/check.sh SECRET", ["~/held/check.sh"]],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's.
  ['sh "$HOME/my held/check.sh" ${HOME}/b', ["~/my held/check.sh", "~/b"]],
  ["sh /srv/my\\ held/check.sh", ["/srv/my held/check.sh"]],
  ["cd ~/held && sh ./check.sh", ["~/held", "~/held/./check.sh"]],
  ["cd && sh held/check.sh", ["~/held/check.sh"]],
  ["node --test /srv/held/*.test.js", ["/srv/held"]],
  ["PYTHONPATH=/srv/a:/srv/b pytest --rootdir=/srv/c", ["/srv/c", "/srv/a", "/srv/b"]],
  ["bash -c 'diff out.txt ~/held/expected.txt'", ["~/held/expected.txt"]],
  ["sh -c '~/held/check.sh SECRET'", ["~/held/check.sh"]],
  ["bash -lc 'cd /srv && sh held/a.sh'", ["/srv", "/srv/held/a.sh"]],
  ["node check.js < ~/held/input", ["~/held/input"]],
  ["curl http://localhost:3000/health && npm test -- src/a.js", []],
])("%s names %j", (command, paths) => {
  expect(outsidePaths(command)).toEqual(paths);
});

test("a check's log is not among the files that decide it", () => {
  expect(pathsReadBy('sh ~/check.sh >> ~/log 2>"/srv/my errors"')).toEqual(["~/check.sh"]);
});

test.each([
  ["/bin/sh: 1: cannot create /home/ada/a.txt: Read-only file system", ["/home/ada/a.txt"]],
  ["touch: cannot touch '/home/ada/my file': Read-only file system", ["/home/ada/my file"]],
  ["mkdir: cannot create directory ‘/opt/x’: Read-only file system", ["/opt/x"]],
  ["Error: EROFS: read-only file system, open '../up.txt'", ["../up.txt"]],
  ["OSError: [Errno 30] Read-only file system: '/usr/lib/x'", ["/usr/lib/x"]],
  ["The docs speak of a read-only file system.", []],
])("the refusal in %j is found, however the output is cut", (line, paths) => {
  for (const cut of [0, 20, line.length - 8]) {
    const refusals = new RefusedWrites("linux");
    for (const piece of [`other/path\n${line.slice(0, cut)}`, line.slice(cut)]) refusals.add(piece);
    expect(refusals.paths()).toEqual(paths);
  }
});

test.each([
  [{}, "sudo apt-get install -y bubblewrap"],
  [{ isRoot: true, hasProgram: (name) => name === "dnf" }, "dnf install -y bubblewrap"],
  [{ appArmorRestricts: true }, expect.stringMatching(/^sudo apt-get .* && echo .*userns.* && sudo apparmor_parser/)],
  [{ installed: true, appArmorRestricts: true }, expect.stringMatching(/^echo .* && sudo apparmor_parser/)],
  [{ installed: true, namespacesOff: true }, "sudo sysctl -w user.max_user_namespaces=15000"],
  [{ installed: true }, null],
  [{ hasProgram: () => false }, null],
])("the command for a machine with %o", (facts, command) => {
  const debian = { installed: false, isRoot: false, hasProgram: (name) => name === "apt-get" };
  expect(commandToMend({ ...debian, ...facts })).toEqual(command);
});
