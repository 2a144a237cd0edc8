import type { Package, Recipe } from "./project";

export function goRecipe({ files }: Package): Recipe | null {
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
