import { shellWord } from "@/lib/core/shell";
import { anyOf, hasFlag, type Narrower, unique, withoutOperands } from "./call";
import type { Ecosystem, Package, Recipe } from "./ecosystem";

function suggest({ files }: Package): Recipe | null {
  if (!files.includes("go.mod")) return null;
  return {
    runner: "Go",
    checks: {
      setup: "go mod download",
      lint: "go vet ./...",
      test: "go test -json -count=1 ./...",
      report: { format: "go" },
    },
    tests: ["**/*_test.go", "**/testdata/**"],
    notes: [],
  };
}

const goTest: Narrower = {
  call: /go test/,
  narrow(args, { files, tests }) {
    const folders = files.flatMap((path) => (path.endsWith("_test.go") ? `./${path}`.replace(/\/[^/]*$/, "") : []));
    const packages = unique(tests.length > 0 ? tests.map(({ group }) => group) : folders);
    if (packages.length === 0 || hasFlag(args, /^--?(args|C)$/)) return null;
    const names = tests.map(({ name }) => name.split("/")[0] ?? "");
    const filter = names.length > 0 && !hasFlag(args, /^--?run$/) ? ["-run", `^${anyOf(names)}$`] : [];
    const flags = withoutOperands(args, /^--?(json|v|race|short|cover|failfast|trimpath)$/);
    return [...flags, ...[...filter, ...packages].map(shellWord)];
  },
};

export const go: Ecosystem = {
  suggest,
  narrowers: [goTest],
  lockFile: /^go\.sum$/,
  installInput: /(^|\/)go\.mod$/,
  vendorMark: /modules\.txt/,
  opensTest: /^func Test.*\{$/,
  skips: /\bt\.Skip/,
  offMark: /^t\.Skip\(.*\)$/,
  loadError: /\[(build|setup) failed\]|^\S+\.go:\d+:\d+: |\n\S+\.go:\d+:\d+: |go: updates to go\.mod needed/,
  chatter: /^go: (downloading|finding) |^# \[?[\w./-]+\]?( \[.*\])?$/,
  configuration: ["**/.golangci.*"],
  tests: ["**/testdata/**"],
  asides: [/^[ \t]*import\s*\([^)]*\)\s*$/gm],
};
