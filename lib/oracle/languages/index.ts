import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import type { Language } from "./language";
import { python } from "./python";
import { rust } from "./rust";

const byExtension = new Map(
  [javascript, python, go, rust, java].flatMap((language) =>
    Object.entries(language.grammars).map(([extension, grammar]) => [extension, { language, grammar }] as const),
  ),
);

export const languageOf = (path: string): { language: Language; grammar: string } | undefined =>
  byExtension.get(/\.(\w+)$/.exec(path)?.[1] ?? "");

const OTHER_CODE =
  /\.(rb|php|c|cc|cpp|cxx|h|hpp|cs|fs|kt|scala|groovy|swift|m|mm|dart|ex|exs|erl|hs|ml|clj|lua|pl|r|jl|zig|pyx|sh|bash|ps1|sql|vue|svelte|astro|html|css|scss|sass|less)$/i;

/** Code in any language, as opposed to data, settings and documents. */
export const isCode = (path: string): boolean => !!languageOf(path) || OTHER_CODE.test(path);
