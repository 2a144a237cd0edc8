import { shellWord } from "@/lib/core/shell";
import { say } from "@/lib/messages/message";
import { hasFlag, type Narrower, type Selection, unique } from "./call";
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

/** A doctest is named as in `src/lib.rs - parse`, and rustdoc splits a filter at its spaces. */
function filterFor({ group, name }: Selection["tests"][number]): { filter: string; isDoc: boolean } {
  const path = [group, name].filter(Boolean).join("::");
  const [, file, item] = /^(\S+) -(?: ([^\s-]\S*))?/.exec(path) ?? [];
  return { filter: item ?? file ?? path, isDoc: !!file };
}

const cargoTest: Narrower = {
  call: /cargo( \+\S+)? test/,
  narrow(args, { files, tests }) {
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    const forTests = args.slice(own.length + 1);
    const picksTargets = hasFlag(own, /^--(lib|doc|all-targets|(bin|test|example)s?|bench(es)?)$/);
    if (tests.length === 0) {
      // Only a file directly in `tests` is a program of its own.
      const names = files
        .filter((path) => path.endsWith(".rs"))
        .map((path) => /(?:^|\/)tests\/([^/]+)\.rs$/.exec(path)?.[1]);
      if (picksTargets || names.length === 0 || names.includes(undefined)) return null;
      return [...own, ...names.flatMap((name = "") => ["--test", shellWord(name)]), ...args.slice(own.length)];
    }
    if (forTests.includes("--exact")) return null;
    const filters = tests.map(filterFor);
    const kinds = unique(filters.map(({ isDoc }) => (isDoc ? "--doc" : "--tests")));
    const targets = picksTargets || kinds.length > 1 ? [] : kinds;
    return [...own, ...targets, "--", ...forTests, ...unique(filters.map(({ filter }) => shellWord(filter)))];
  },
};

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
  narrowers: [cargoTest],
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
