import { parse } from "smol-toml";
import { withoutByteOrderMark } from "@/lib/core/json";
import { shellWord } from "@/lib/core/shell";
import { hasFlag, type Narrower, type Selection, unique } from "./call";
import { type BuildFolder, commands, type Ecosystem, type Package, type Recipe, tomlParts, valueAt } from "./ecosystem";

/** The package's one program, if it is built on a library that answers --help. */
function entryOf(files: string[], manifest: unknown): string | undefined {
  const programs = files.filter((path) => /^src\/(main\.rs|bin\/[^/]+(\.rs|\/main\.rs))$/.test(path));
  const declared = [valueAt(manifest, "bin") ?? []].flat();
  const parser = ["clap", "argh", "structopt"].map((name) => valueAt(manifest, "dependencies", name)).find(Boolean);
  const needsFeature = valueAt(parser, "optional") || valueAt(declared[0], "required-features");
  if (programs.length === 1 && declared.length <= 1 && parser && !needsFeature) return "cargo run -q -- --help";
}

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
      // Not --all-targets, since benches often need a nightly compiler.
      lint: `cargo check${all} --bins --tests --examples --message-format=short`,
      ...commands({ entry: entryOf(files, manifests.get("Cargo.toml")) }),
      test: `cargo test${all} --no-fail-fast`,
      report: { format: "cargo" },
    },
    tests: ["**/tests/**", "**/tests.rs", "**/*.snap"],
    notes: [],
  };
}

/** A doctest is named as in `src/lib.rs - parse`, and rustdoc splits a filter at its spaces. */
function filterFor({ group, name }: Selection["tests"][number]): { filter: string; isDoc: boolean } {
  const path = [group, name]
    .filter(Boolean)
    .join("::")
    .replace(/ - should panic$/, "");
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

function packageName(manifest: string): unknown {
  try {
    return valueAt(parse(withoutByteOrderMark(manifest), { integersAsBigInt: "asNeeded" }), "package", "name");
  } catch {
    // Cargo builds nothing from it.
  }
}

/** Without its fingerprint a package is built anew, whatever the times of its files. Its build script's output goes too. */
const target: BuildFolder = {
  name: "target",
  manifest: "Cargo.toml",
  reusable(manifests) {
    const own = new Set(manifests.map(packageName));
    return (path) => {
      if (/^(CACHEDIR\.TAG|\.rustc_info\.json|(debug|release)\/(deps|incremental))$/.test(path)) return true;
      if (/^(debug|release)(\/(\.fingerprint|build))?$/.test(path)) return "partly";
      const name = /^\w+\/(?:\.fingerprint|build)\/(.+?)(-[\da-f]{16})?$/.exec(path)?.[1];
      return name !== undefined && !own.has(name);
    };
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
  loadError: /could not compile/,
  chatter:
    /^ +(Adding|Blocking|Checking|Compiling|Download(ed|ing)|Finished|Locking|Updating) |^warning: (build failed, waiting|`.*\) generated \d)|^error: (could not compile .* due to|aborting due to)/,
  buildFolders: [target],
  missingProgram: /^error: no such command/,
  configuration: [
    ".cargo/**",
    "**/{clippy.toml,.clippy.toml,rustfmt.toml,.rustfmt.toml,rust-toolchain,rust-toolchain.toml}",
  ],
  protectedParts: { "Cargo.toml": tomlParts(testSettings) },
};
