import { shellWord } from "@/lib/core/shell";
import { anyOf, hasFlag, type Narrower, unique, withoutOperands } from "./call";
import { commands, type Ecosystem, type Package, type Recipe } from "./ecosystem";

/** The module's one program, if it is built on a library that answers --help. */
function entryOf({ files, manifests }: Package): string | undefined {
  const [main, another] = files.filter((path) => /^(cmd\/[\w.-]+\/)?main\.go$/.test(path));
  const answersHelp = /github\.com\/(spf13\/cobra|urfave\/cli|alecthomas\/kong)\S* v\S+\s*$/m;
  if (!main || another || !answersHelp.test(String(manifests.get("go.mod")))) return;
  return `go run ${`./${main}`.replace("/main.go", "")} --help`;
}

function suggest(project: Package): Recipe | null {
  if (!project.files.includes("go.mod")) return null;
  return {
    runner: "Go",
    checks: {
      setup: "go mod download",
      lint: "go vet ./...",
      ...commands({ entry: entryOf(project) }),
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
  manifests: ["go.mod"],
  suggest,
  narrowers: [goTest],
  lockFile: /^go\.sum$/,
  installInput: /(^|\/)go\.mod$/,
  vendorMark: /modules\.txt/,
  testTimeout: /panic: test timed out|context deadline exceeded/,
  loadError: /\[(build|setup) failed\]|^\S+\.go:\d+:\d+: |\n\S+\.go:\d+:\d+: |go: updates to go\.mod needed/,
  chatter: /^go: (downloading|finding) |^# \[?[\w./-]+\]?( \[.*\])?$/,
  configuration: ["**/.golangci.*"],
  tests: ["**/testdata/**"],
};
