import type { PreviewSetting } from "@/lib/model/preview";
import { type Package, valueAt } from "./ecosystems/ecosystem";
import { manifestOf } from "./ecosystems/node-manifest";

const PORT_FLAG = "--port $PORT";

/** Dev servers, by how a script calls them, and the flags that make each listen on `$PORT`. */
const devServers: [call: RegExp, flags: string][] = [
  [/\b(vite|vitepress)\b(?!-|\s+(build|preview))|\breact-router dev|\bremix vite:dev/, `${PORT_FLAG} --strictPort`],
  [/\b(storybook dev|start-storybook)\b/, `${PORT_FLAG} --ci`],
  [/\b(next|astro|nuxt|nuxi)( dev\b|$)|\bgatsby develop|\b(ng|vue-cli-service|ember) serve/, PORT_FLAG],
  [/\bwebpack(-dev-server| serve)|\b(rsbuild|rspack) (dev|serve)|\bparcel\b(?! (build|watch))/, PORT_FLAG],
  [/\bdocusaurus start|\beleventy\b.*--serve|\b(ladle serve|histoire dev|http-server)/, PORT_FLAG],
  [/\b(react-scripts|craco) start/, ""],
];

const SERVES = /^(express|fastify|koa|@hapi\/hapi|@hono\/node-server|@nestjs\/core|polka)$/;

function ofNode({ manifests }: Package, setup: string): string | undefined {
  const manifest = manifests.get("package.json");
  const { scripts } = manifestOf(manifest);
  // From version 2 on, only Yarn can find a package.
  const run = (script: string, flags: string): string =>
    setup.includes("--immutable")
      ? `yarn run ${script} ${flags}`.trim()
      : `npm run ${script}${flags && ` -- ${flags}`}`;
  for (const name of ["dev", "start", "serve", "develop", "storybook", "docs:dev"]) {
    // Flags reach only a script's last command, and none that it starts in quotes.
    const last =
      scripts[name]
        ?.split(/&&|[;&]/)
        .at(-1)
        ?.trim() ?? "";
    const [, flags] =
      devServers.find(([call]) => call.test(last) && !/^(concurrently|run-p|npm-run-all)/.test(last)) ?? [];
    if (flags !== undefined) return run(name, flags);
  }
  // Such a server reads $PORT by custom.
  const isServer = Object.keys(Object(valueAt(manifest, "dependencies"))).some((name) => SERVES.test(name));
  const script = isServer && ["dev", "start"].find((name) => scripts[name]);
  return script ? run(script, "") : undefined;
}

function ofOthers({ files }: Package, setup: string): string | undefined {
  const python = /\b(uv|poetry|venv)\b/.test(setup) ? ".venv/bin/python" : "python3";
  if (files.includes("manage.py")) return `${python} manage.py runserver 127.0.0.1:$PORT`;
  if (files.includes("bin/rails")) return "bin/rails server --binding 127.0.0.1 --port $PORT";
  // Beside a package.json, a page most likely needs a build.
  return files.includes("index.html") && !files.includes("package.json")
    ? "python3 -m http.server --bind 127.0.0.1 $PORT"
    : undefined;
}

/** A command that serves the project's app, where it has one. `setup` is the suggested set-up command. */
export function suggestPreview(project: Package, setup = ""): PreviewSetting | undefined {
  const command = ofNode(project, setup) ?? ofOthers(project, setup);
  return command ? { command } : undefined;
}
