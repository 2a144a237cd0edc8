import { valueAt } from "./manifests";
import type { Package, Recipe } from "./project";

export function cargoRecipe({ files, manifests }: Package): Recipe | null {
  if (!files.includes("Cargo.toml")) return null;
  // From a member's folder, --workspace would run every other member too.
  const isMember = [...manifests].some(
    ([path, value]) => path.endsWith("../Cargo.toml") && valueAt(value, "workspace"),
  );
  const all = isMember && !valueAt(manifests.get("Cargo.toml"), "workspace") ? "" : " --workspace";
  return {
    runner: "Cargo",
    checks: {
      setup: "cargo fetch",
      lint: `cargo check${all} --all-targets --message-format=short`,
      test: `cargo test${all} --no-fail-fast`,
      report: { format: "cargo" },
    },
    tests: ["**/tests/**", "**/tests.rs", "**/*.snap"],
    notes: ["Tests inside source files cannot be run against the base. A test that proves a fix belongs in tests/."],
  };
}
