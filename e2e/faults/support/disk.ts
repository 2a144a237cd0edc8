import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../support/temporary";

const MEGABYTES = 48;

/** A small file system of the test's own; null where mounting is not permitted. */
export function mountSmallDisk(path = temporaryFolder("disk")) {
  mkdirSync(path, { recursive: true });
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m`, "tmpfs", path]).status !== 0) return null;
  const filler = join(path, "filler");
  return {
    path,
    fill() {
      try {
        writeFileSync(filler, Buffer.alloc(MEGABYTES * 2 ** 20), { flag: "a" });
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler, { force: true }),
    unmount: () => execFileSync("umount", ["--lazy", path]),
  };
}

/** Without a mount: the process may make no file longer. Linux only. */
export function fileSizeLimit(pid: number) {
  const set = (bytes: string) => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);
  return { fill: () => set("1"), free: () => set("unlimited") };
}
