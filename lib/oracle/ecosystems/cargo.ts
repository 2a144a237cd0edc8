import { say } from "@/lib/messages/message";
import { type Ecosystem, type Package, type Recipe, tomlParts, valueAt } from "./ecosystem";

function suggest({ files, manifests }: Package): Recipe | null {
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
    notes: [say("setup.cargoInlineTests")],
  };
}

const TEST_KEYS = ["test", "doctest", "harness", "autotests"];

function testSettings(manifest: unknown): unknown[] {
  const tables = [["lints"], ["workspace", "lints"], ["test"], ["profile", "test"]];
  const targets = ["package", "lib", "bin", "example", "bench"].flatMap((kind) => valueAt(manifest, kind) ?? []);
  const switches = targets.flatMap((target) =>
    Object.entries(Object(target)).filter(([key]) => TEST_KEYS.includes(key)),
  );
  return [switches, ...tables.map((keys) => valueAt(manifest, ...keys))];
}

export const cargo: Ecosystem = {
  manifests: ["Cargo.toml"],
  suggest,
  installInput: /(^|\/)Cargo\.toml$/,
  skips: /#\[ignore/,
  offMark: /^#\[ignore.*/,
  loadError: /could not compile/,
  missingProgram: /^error: no such command/,
  configuration: [
    ".cargo/**",
    "**/{clippy.toml,.clippy.toml,rustfmt.toml,.rustfmt.toml,rust-toolchain,rust-toolchain.toml}",
  ],
  protectedParts: { "Cargo.toml": tomlParts(testSettings) },
  asides: [/^[ \t]*use [\w:{},*\s]+;/gm],
};
