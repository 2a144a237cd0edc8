import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";
import { globSync } from "tinyglobby";

const under = (top: string, names: string): string[] => names.split(" ").map((name) => `${top}/${name}`);

const shared = [
  "locales",
  ...under("lib", "core messages model oracle events state"),
  ...under("lib/decisions", "flow cards scheduling roles landing leases race delivery goals loops import forge board"),
  ...under("lib", "views tasks operations"),
];

/** An import points to an earlier layer of its stack, or stays in its own. The pages reach the server by its bridge alone. */
const stacks = [
  [
    ...shared,
    "server/bridge",
    ...under(
      "server",
      "base store execution engine auth upgrade cluster previews jobs portability handlers transports cli",
    ),
  ],
  [...shared, "server/bridge", "app/actions", ...under("components", "language ui data features"), "app"],
];

/** Add a library here only if it does no I/O. */
const pureLibraries =
  "zod picomatch croner minisearch papaparse tap-parser fast-xml-parser jsonc-parser smol-toml yaml intl-messageformat any-ascii unhomoglyph".split(
    " ",
  );

const isWithin = (path: string, place: string): boolean => path === place || path.startsWith(`${place}/`);
const layerOf = (stack: string[], module: string): number => stack.findIndex((place) => isWithin(module, place));

const reachesServerFromBrowser = (module: string, target: string): boolean =>
  isWithin(module, "components") && isWithin(target, "server");

function mayUsePackage(module: string, name: string): boolean {
  if (shared.some((place) => isWithin(module, place))) return pureLibraries.some((library) => isWithin(name, library));
  return !(isWithin(module, "components") && isBuiltin(name));
}

/** Types count too, since they tie two layers together as much as values do. */
function importsOf(file: string): string[] {
  const plugins = file.endsWith("x") ? (["typescript", "jsx"] as const) : (["typescript"] as const);
  const tree = parse(readFileSync(file, "utf8"), {
    sourceType: "module",
    plugins: [...plugins],
    createImportExpressions: true,
  });
  const found: string[] = [];
  traverseFast(tree, (node) => {
    const source = "source" in node ? node.source : node.type === "TSImportType" && node.argument;
    if (source && source.type === "StringLiteral") found.push(source.value);
  });
  return found;
}

function cyclesIn(graph: Map<string, Set<string>>): string[] {
  const cleared = new Set<string>();
  const from = (folder: string, path: string[]): string[] => {
    if (path.includes(folder)) return [`A cycle: ${[...path.slice(path.indexOf(folder)), folder].join(" > ")}`];
    if (cleared.has(folder)) return [];
    const cycles = [...(graph.get(folder) ?? [])].flatMap((next) => from(next, [...path, folder]));
    cleared.add(folder);
    return cycles;
  };
  return [...graph.keys()].flatMap((folder) => from(folder, []));
}

/** One line for each import below `root` that points the wrong way, and for each cycle between folders. */
export function violations(root: string): string[] {
  const ignore = ["**/*.{test,spec}.*", "**/testing.ts", "**/generated/**"];
  const files = globSync("{lib,locales,server,components,app}/**/*.{ts,tsx}", { cwd: root, ignore }).sort();
  const modules = new Set(files.map((file) => file.replace(/\.tsx?$/, "")));
  // The action and the bridge are layers of one file each.
  const folderOf = (module: string): string => (stacks.flat().includes(module) ? module : posix.dirname(module));
  const graph = new Map<string, Set<string>>();
  const found = files.flatMap((file) => {
    const module = file.replace(/\.tsx?$/, "");
    const stack = stacks.find((layers) => layerOf(layers, module) >= 0);
    if (!stack) return `${file} is in no layer. Give its folder a place in scripts/layers.ts.`;
    return importsOf(join(root, file)).flatMap((name) => {
      const wrong = `${file} may not import ${name}`;
      if (!/^(@\/|\.)/.test(name)) return mayUsePackage(module, name) ? [] : wrong;
      const path = name.startsWith("@/") ? posix.normalize(name.slice(2)) : posix.join(posix.dirname(file), name);
      const target = modules.has(`${path}/index`) ? `${path}/index` : path;
      const layer = layerOf(stack, target);
      if (layer < 0 || layer > layerOf(stack, module) || reachesServerFromBrowser(module, target)) return wrong;
      const [here, there] = [folderOf(module), folderOf(target)];
      if (here !== there) graph.set(here, (graph.get(here) ?? new Set<string>()).add(there));
      return [];
    });
  });
  return [...found, ...cyclesIn(graph)];
}
