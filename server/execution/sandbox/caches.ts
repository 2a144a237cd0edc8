import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { factsOf, fromHome, xdgHome } from "@/server/execution/files";
import { searchPath } from "./places";

const userFolder = (variable: string, usual: string): string => process.env[variable] || fromHome(usual);
const userCaches = (): string => (process.platform === "darwin" ? fromHome("~/Library/Caches") : xdgHome("CACHE"));

const folders = {
  XDG_CACHE_HOME: "xdg",
  XDG_STATE_HOME: "state",
  npm_config_cache: "npm",
  YARN_GLOBAL_FOLDER: "yarn",
  PNPM_HOME: "pnpm-home",
  COREPACK_HOME: "corepack",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PLAYWRIGHT_BROWSERS_PATH: "playwright",
  PUPPETEER_CACHE_DIR: "puppeteer",
  CYPRESS_CACHE_FOLDER: "cypress",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  UV_PYTHON_INSTALL_DIR: "uv-python",
  POETRY_CACHE_DIR: "poetry",
  CARGO_HOME: "cargo",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
  GOCACHE: "go-build",
  MAVEN_USER_HOME: "maven",
  GRADLE_USER_HOME: "gradle",
  COMPOSER_CACHE_DIR: "composer",
  NUGET_PACKAGES: "nuget",
};

/** Points package managers at `cache`, since they cannot write to the home folder. */
export function cacheVariables(cache: string, root: string): Record<string, string> {
  const pnpmStore = join(cache, "pnpm");
  const hasPnpm = searchPath().some((folder) => existsSync(join(folder, "pnpm")));
  const usesPnpm =
    existsSync(join(root, "pnpm-lock.yaml")) || (hasPnpm && !existsSync(join(root, "package-lock.json")));
  const gradleCaches = join(userFolder("GRADLE_USER_HOME", "~/.gradle"), "caches");
  const mavenTail = fromHome("~/.m2/repository");
  return {
    ...Object.fromEntries(Object.entries(folders).map(([variable, name]) => [variable, join(cache, name)])),
    pnpm_config_store_dir: pnpmStore,
    // Before version 11, pnpm reads only this name, of which npm warns at every call.
    ...(usesPnpm && { npm_config_store_dir: pnpmStore }),
    // No hard link crosses from one mount to another.
    UV_LINK_MODE: "copy",
    MAVEN_OPTS: `-Dmaven.repo.local=${join(cache, "maven/repository")}${/\s/.test(mavenTail) ? "" : ` -Dmaven.repo.local.tail=${mavenTail}`}`,
    ...(existsSync(gradleCaches) && { GRADLE_RO_DEP_CACHE: gradleCaches }),
  };
}

function downloadsIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !/^[._]/.test(name));
  } catch {
    return [];
  }
}

function targetOf(link: string): string | null {
  try {
    return readlinkSync(link);
  } catch {
    return null;
  }
}

/**
 * The links, as pairs of target and place, that `cache` still lacks. Cargo and Gradle keep their settings beside their
 * cache, and browsers and interpreters that the user has are too large to fetch again.
 */
export function missingLinks(cache: string): [string, string][] {
  const settings = (theirs: string, ours: string, names: string): [string, string][] =>
    names.split(" ").map((name) => [join(theirs, name), join(cache, ours, name)]);
  const downloads = (theirs: string, ours: string): [string, string][] =>
    downloadsIn(theirs).map((name) => [join(theirs, name), join(cache, ours, name)]);
  const versions = (theirs: string, ours: string): [string, string][] =>
    downloadsIn(theirs).flatMap((name) => downloads(join(theirs, name), join(ours, name)));
  return [
    ...[
      ...settings(userFolder("CARGO_HOME", "~/.cargo"), "cargo", "config.toml config credentials.toml credentials"),
      ...settings(userFolder("GRADLE_USER_HOME", "~/.gradle"), "gradle", "gradle.properties init.gradle init.d"),
    ].filter(([target, link]) => existsSync(target) && targetOf(link) !== target),
    ...[
      ...downloads(userFolder("PLAYWRIGHT_BROWSERS_PATH", join(userCaches(), "ms-playwright")), "playwright"),
      ...downloads(userFolder("CYPRESS_CACHE_FOLDER", join(userCaches(), "Cypress")), "cypress"),
      ...downloads(userFolder("UV_PYTHON_INSTALL_DIR", join(xdgHome("DATA"), "uv/python")), "uv-python"),
      ...versions(userFolder("PUPPETEER_CACHE_DIR", "~/.cache/puppeteer"), "puppeteer"),
      ...versions(join(userFolder("COREPACK_HOME", join(xdgHome("CACHE"), "node/corepack")), "v1"), "corepack/v1"),
      ...downloads(join(xdgHome("CACHE"), "huggingface/hub"), "xdg/huggingface/hub"),
    ].filter(([, link]) => !factsOf(link)),
  ];
}

export const LINK_SCRIPT =
  'while [ $# -gt 0 ]; do mkdir -p "$(dirname "$2")"; rm -rf "$2"; ln -s "$1" "$2"; shift 2; done';

/** No command has had a new cache, so its links need no sandbox. It does not wait, so that none can start meanwhile. */
export function makeCache(cache: string): void {
  try {
    if (!mkdirSync(cache, { recursive: true })) return;
    for (const [target, link] of missingLinks(cache)) {
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(target, link);
    }
  } catch {
    // Commands run without it, as on a full disk.
  }
}
