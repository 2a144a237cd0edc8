import { readFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { extname, join, posix } from "node:path";
import { build, type Loader } from "esbuild";
import { glob } from "tinyglobby";

interface Rule {
  /** Folders and modules of the project, from its root. */
  project: string[];
  allowsPackage: (name: string) => boolean;
}

/** Add a library here only if it does no I/O. */
const pureLibraries = [
  "zod",
  "picomatch",
  "croner",
  "minisearch",
  "papaparse",
  "tap-parser",
  "fast-xml-parser",
  "jsonc-parser",
  "smol-toml",
  "yaml",
];

const rules: Record<string, Rule> = {
  lib: { project: ["lib"], allowsPackage: (name) => pureLibraries.some((library) => within(name, library)) },
  server: { project: ["server", "lib"], allowsPackage: () => true },
  app: { project: ["app", "components", "lib", "server/bridge"], allowsPackage: () => true },
  components: { project: ["components", "lib", "app/actions"], allowsPackage: (name) => !isBuiltin(name) },
};

const exempt = ["**/*.{test,spec}.{ts,tsx}", "**/testing.ts", "server/store/generated/**"];

export function sourceFiles(root: string): Promise<string[]> {
  return glob(`{${Object.keys(rules).join(",")}}/**/*.{ts,tsx,js,jsx}`, { cwd: root, ignore: exempt });
}

/** One line for each import below `root` that crosses the layers the wrong way. */
export async function violations(root: string): Promise<string[]> {
  const found: string[] = [];
  for (const file of (await sourceFiles(root)).sort()) {
    for (const specifier of await importsOf(join(root, file))) {
      if (!allowed(file, specifier)) found.push(`${file} may not import ${specifier}`);
    }
  }
  return found;
}

function allowed(file: string, specifier: string): boolean {
  const rule = rules[file.slice(0, file.indexOf("/"))];
  if (!rule) throw new Error(`No import rule covers ${file}.`);
  const target = projectPath(file, specifier);
  if (target === undefined) return rule.allowsPackage(specifier);
  return rule.project.some((place) => within(target.replace(/\.[jt]sx?$/, ""), place));
}

function projectPath(file: string, specifier: string): string | undefined {
  if (specifier.startsWith("@/")) return posix.normalize(specifier.slice(2));
  return specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : undefined;
}

function within(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** A parser finds the imports, so that one quoted in a string or a comment does not count. */
async function importsOf(file: string): Promise<string[]> {
  // A type ties two layers together as much as a value does, but the parser would drop its import.
  const contents = (await readFile(file, "utf8"))
    .replace(/^import type /gm, "import ")
    .replace(/^export type (?=[{*])/gm, "export ");
  const specifiers = new Set<string>();
  await build({
    stdin: { contents, sourcefile: file, loader: extname(file).slice(1) as Loader },
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true, jsx: "preserve" } },
    bundle: true,
    format: "esm",
    write: false,
    logLevel: "silent",
    plugins: [
      {
        name: "list-imports",
        setup: (plugin) =>
          plugin.onResolve({ filter: /./ }, ({ path }) => {
            specifiers.add(path);
            return { external: true };
          }),
      },
    ],
  });
  return [...specifiers];
}
