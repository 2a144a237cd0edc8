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

export const go: Ecosystem = {
  suggest,
  lockFile: /^go\.sum$/,
  installInput: /(^|\/)go\.mod$/,
  vendorMark: /modules\.txt/,
  opensTest: /^func Test.*\{$/,
  skips: /\bt\.Skip/,
  offMark: /^t\.Skip\(.*\)$/,
  configuration: ["**/.golangci.*"],
  tests: ["**/testdata/**"],
  asides: [/^[ \t]*import\s*\([^)]*\)\s*$/gm],
};
