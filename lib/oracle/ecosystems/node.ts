import { tryJson, withoutByteOrderMark } from "@/lib/core/json";
import { type Ecosystem, valueAt } from "./ecosystem";
import { nodeTestRunner, runners } from "./node-runners";
import { suggestNode } from "./node-setup";

const checkKeys = "scripts jest mocha ava tap c8 nyc babel eslintConfig eslintIgnore prettier xo standard".split(" ");

function packageSettings(text: string): string {
  const manifest = tryJson(withoutByteOrderMark(text));
  return JSON.stringify(checkKeys.map((key) => valueAt(manifest, key)));
}

export const node: Ecosystem = {
  manifests: ["package.json", "pnpm-workspace.yaml"],
  memberManifest: "package.json",
  suggest: suggestNode,
  narrowers: [nodeTestRunner, ...runners],
  lockFile: /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb)$/,
  dependencyFolder: /^(node_modules|bower_components|\.pnpm-store)$/,
  cache: /^\.(eslintcache|next|nuxt|nyc_output|parcel-cache|svelte-kit|turbo|vite|yarn)$|\.tsbuildinfo$/,
  installInput: /(^|\/)(package\.json|pnpm-workspace\.yaml|\.(npm|yarn|nvm)rc[^/]*)$|\.(tgz|prisma)$/,
  installed: /(^|\/)(node_modules|\.pnp\.[^/]*)$|^\.(husky|yarn)(\/|$)/,
  module: /\.[cm]?[jt]sx?$/,
  loadError: /Cannot find (module|package)|does not provide an export|SyntaxError|error TS\d+/,
  chatter: /^(npm |> \S+@|yarn run |error Command failed|info Visit )|ELIFECYCLE|Code style issues/,
  busyPort: /EADDRINUSE|Port \d+ is already in use/,
  testTimeout: /([Tt]est|Hook) timed out (in|after) \d|Exceeded timeout of \d|[Tt]imeout of \d+ms exceeded/,
  missingProgram: /^npm (error|ERR!) (Missing script|npx canceled|could not determine executable)/,
  configuration: [
    "**/{jest,vitest,vite,playwright,cypress,karma,ava,babel,eslint,prettier}.{config,conf,workspace,setup}.*",
    "**/.{mocharc,taprc,nycrc,c8rc,babelrc,swcrc,eslintrc,eslintignore,prettierrc,prettierignore,oxlintrc}*",
    "**/{tsconfig*.json,biome.json,biome.jsonc,node.config.json,mocha.opts,.npmrc,.yarnrc,.yarnrc.yml}",
    "node_modules/**",
  ],
  protectedParts: { "package.json": packageSettings },
  tests: ["**/{__tests__,__snapshots__,__mocks__,__fixtures__}/**", "**/{test,test-*}.{js,cjs,mjs,ts}"],
};
