import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../testing";
import { root } from "./shell.js";

/** Runs the step with only these programs on PATH, and a download site that has nothing. */
async function ensureBrowserWith(programs: Record<string, string>) {
  const folder = await folderWith({
    env: '#!/bin/sh\nexec /usr/bin/env "$@"',
    sudo: '#!/bin/sh\nexec "$@"',
    ...programs,
  });
  let downloads = 0;
  const site = createServer((_, response) => {
    downloads += 1;
    response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void site.close());
  await once(site, "listening");
  const result = await execa(process.execPath, [join(root, "scripts/build.js"), "browser"], {
    reject: false,
    extendEnv: false,
    env: {
      PATH: folder,
      PLAYWRIGHT_BROWSERS_PATH: join(folder, "browsers"),
      PLAYWRIGHT_DOWNLOAD_HOST: `http://127.0.0.1:${site.address().port}`,
    },
  });
  return { ...result, downloads };
}

test.each(["google-chrome", "chromium-headless-shell"])("%s on PATH needs no download", async (name) => {
  expect(await ensureBrowserWith({ [name]: "" })).toMatchObject({ exitCode: 0, downloads: 0 });
});

test("a failed download falls back on the system's package", async () => {
  const result = await ensureBrowserWith({
    "apt-get": '#!/bin/sh\necho "apt-get $*"\n[ "$1" = install ] && /bin/cp "$0" "$PATH/chromium"',
  });
  expect(result.downloads).toBeGreaterThan(0);
  expect(result.stdout).toMatch(/apt-get install .* chromium/);
  expect(result.exitCode).toBe(0);
});

test("with no way to get a browser, it says what to install", async () => {
  const result = await ensureBrowserWith({});
  expect(result.stderr).toContain("Install Chromium so that one of these is on PATH: chromium");
  expect(result.exitCode).toBe(1);
});
