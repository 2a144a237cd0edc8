import { join } from "node:path";
import { execa } from "execa";
import { extract } from "tar";
import which from "which";
import { aptInstall } from "../../../scripts/setup/apt.js";
import { installOnce } from "../support/install";

const CURRENT_GH = "2.102.0";
const DESCRIPTION = "24.0.0";

const has = async (program: string): Promise<boolean> => (await which(program, { nothrow: true })) !== null;

/** The distribution's own gh, which is years old. */
async function systemGh(): Promise<string> {
  if (!(await has("/usr/bin/gh")) && (await has("apt-get"))) await aptInstall("gh");
  return (await has("/usr/bin/gh")) ? "/usr/bin/gh" : which("gh");
}

async function currentGh(): Promise<string> {
  if (process.env.CURRENT_GH) return process.env.CURRENT_GH;
  const folder = await installOnce(`gh-${CURRENT_GH}`, async (dir) => {
    const [installer] = (
      await Promise.all(["micromamba", "mamba", "conda"].map((name) => which(name, { nothrow: true })))
    ).filter(Boolean);
    if (!installer)
      throw new Error("Install micromamba, which fetches a current gh, or set CURRENT_GH to the path of one.");
    const from = ["--override-channels", "--channel", "conda-forge"];
    await execa(installer, ["create", "--yes", "--quiet", "--prefix", join(dir, "env"), ...from, `gh=${CURRENT_GH}`]);
  });
  return join(folder, "env/bin/gh");
}

export const ghVersions = { "the system's gh": systemGh, "a current gh": currentGh };

/** One file of @octokit/openapi. The whole package is too large for every clone's node_modules. */
export async function installDescription(): Promise<string> {
  const file = "package/generated/api.github.com.json";
  const folder = await installOnce(`octokit-openapi-${DESCRIPTION}`, async (cwd) => {
    const { stdout } = await execa("npm", ["pack", "--silent", `@octokit/openapi@${DESCRIPTION}`], { cwd });
    await extract({ cwd, file: join(cwd, stdout) }, [file]);
  });
  return join(folder, file);
}
