import { openAsBlob } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { Command } from "commander";
import { attachmentsPath, plainName } from "@/lib/core/attachments";
import { limits } from "@/lib/core/limits";
import type { AttachmentView } from "@/lib/views/attachment";
import { type ClientOptions, withClientOptions } from "@/server/cli/client/connection";
import { lines, print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import { existingFile, newFile, size, transfer } from "./data";

async function attach(card: string, given: string, options: ClientOptions): Promise<void> {
  const file = existingFile(given);
  const path = `${attachmentsPath(card)}?${new URLSearchParams({ filename: basename(file) })}`;
  const reply = await transfer(options, path, "application/json", await openAsBlob(file));
  print((await reply.json()) as AttachmentView, options, ({ name, bytes, redacted }) =>
    lines(`Attached ${name} (${size(bytes)}) to ${card.toUpperCase()}.`, redacted && "A secret was taken out of it."),
  );
}

async function save(card: string, name: string, given: string | undefined, options: ClientOptions): Promise<void> {
  const file = newFile(given, plainName(name));
  const reply = await transfer(options, `${attachmentsPath(card)}/${encodeURIComponent(name)}`, "");
  const content = Buffer.from(await reply.arrayBuffer());
  await writeFile(file, content, { flag: "wx" });
  print({ file, bytes: content.length }, options, ({ bytes }) => `Saved ${file} (${size(bytes)}).`);
}

export const attachmentCommands = (): Command[] => [
  withClientOptions(new Command("attach"))
    .description(`Attach a picture or any other file to a card, of up to ${limits.attachmentBytes / 1e6} MB.`)
    .argument("<card>")
    .argument("<file>")
    .addHelpText("after", examplesHelp(["attach CART-12 screenshot.png"]))
    .action(attach),
  withClientOptions(new Command("save-attachment"))
    .description("Download one of a card's attachments.")
    .argument("<card>")
    .argument("<name>")
    .argument("[file]", "A new file, or a folder for one. Default: this folder.")
    .addHelpText("after", examplesHelp(["save-attachment CART-12 screenshot.png"]))
    .action(save),
];
