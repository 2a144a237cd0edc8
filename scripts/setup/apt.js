import { attempt } from "./shell.js";

/** @param {string[]} args */
function aptGet(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
  return process.getuid?.() === 0 ? attempt("env", command) : attempt("sudo", ["env", ...command]);
}

/** @param {string} name A Debian package. */
export async function aptInstall(name) {
  // One unreachable source fails the update, though the others may well have the package.
  await aptGet(["update", "-qq"]);
  await aptGet(["install", "-y", "-qq", "--no-install-recommends", name]);
}
