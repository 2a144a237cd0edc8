import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, root, say } from "./shell.js";

/** A mirror that does not answer must not hold up the start. */
const INSTALL_SECONDS = "120";

/** @param {string} name */
const has = (name) => (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Installs bubblewrap where that takes no password. Anywhere else, the board says how. */
export async function ensureSandbox() {
  if (process.platform !== "linux" || process.env.LOOPBOARD_SANDBOX?.trim() === "off" || has("bwrap")) return;
  /** @type {Record<string, string>} */
  const installers = JSON.parse(readFileSync(join(root, "lib/core/installers.json"), "utf8"));
  const [manager, install] = Object.entries(installers).find(([name]) => has(name)) ?? [];
  const isRoot = process.getuid?.() === 0;
  const mayInstall = isRoot || (has("sudo") && (await attempt("sudo", ["-n", "true"], { stdio: "ignore" })));
  if (install && mayInstall) {
    say("installing bubblewrap, the sandbox in which agents and checks run");
    /** @param {string} command */
    const asRoot = (command) => {
      const args = ["DEBIAN_FRONTEND=noninteractive", "timeout", INSTALL_SECONDS, ...command.split(" ")];
      return attempt(isRoot ? "env" : "sudo", isRoot ? args : ["-n", "env", ...args], { stdio: ["ignore", 2, 2] });
    };
    if (await asRoot(install)) return;
    // A new machine has no package lists yet. One unreachable source fails the update, though others may do.
    if (manager === "apt-get" && (await asRoot("apt-get update -qq").then(() => asRoot(install)))) return;
  }
  const how = install ? `Run: ${isRoot ? "" : "sudo "}${install}` : "Install it with your package manager.";
  say(`bubblewrap is not installed, so only the sample can run. ${how}`);
}
