import picomatch from "picomatch";

export type PathMatcher = (path: string) => boolean;

/** A pattern also matches all that is in a folder of that name. One that starts with `!` takes paths out. */
export function matcher(patterns: readonly string[]): PathMatcher {
  const compile = (globs: string[]): PathMatcher => {
    const bare = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "").replace(/^\.?$/, "**"));
    const matches = picomatch([...bare, ...bare.map((glob) => `${glob}/**`)], { dot: true });
    return (path) => matches(path) || bare.some((folder) => path.startsWith(`${folder}/`));
  };
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const included = compile(wanted.length === 0 && unwanted.length > 0 ? ["**"] : wanted);
  const excluded = compile(unwanted);
  return (path) => included(path) && !excluded(path);
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const extension = (path: string): string => /\.[^./]+$/.exec(path)?.[0] ?? "";

export const leavesFolder = (path: string): boolean => /^\/|(^|\/)\.\.(\/|$)/.test(path);

export const isOutsidePattern = (pattern: string): boolean => pattern.startsWith("~") || leavesFolder(pattern);
