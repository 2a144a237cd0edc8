import { Command } from "commander";
import { exitCodeOfReply, exitCodes, lines, print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import type { InstallOptions, ServiceStatus } from "@/server/cli/service/service";
import { added, withServeOptions } from "./serve";

async function load() {
  const { managerFor } = await import("@/server/cli/service/managers");
  return { manager: managerFor(process.platform), ...(await import("@/server/cli/service/service")) };
}

const statusView = ({ state, manager, file, dataDir, logFile, url, signIn, notes }: ServiceStatus): string =>
  lines(
    `The service is ${state}${url ? ` at ${url}` : "."}`,
    dataDir && `File:    ${file} (${manager})\nData:    ${dataDir}\nLog:     ${logFile}`,
    signIn && `Sign in: ${signIn}`,
    ...notes,
  );

const install = withServeOptions(new Command("install"))
  .description("Start the server now and at each log-in, with this shell's PATH. Run it again to change or restart it.")
  .option("--env <name>", "a variable of this shell's to pass on, such as an API key; repeat it for more", added)
  .option("--json", "Print its status as JSON.")
  .action(async (options: InstallOptions & { json?: boolean }) => {
    const service = await load();
    const status = await service.install(service.manager, options);
    print(status, options, statusView);
    if (status.state === "failing") process.exitCode = exitCodes.failed;
  });

const status = new Command("status")
  .description("Say whether it runs, and print its sign-in link. The exit code is 1 unless it does.")
  .option("--json", "Print it as JSON.")
  .action(async (options: { json?: boolean }) => {
    const { manager, statusOf } = await load();
    const found = await statusOf(manager);
    print(found, options, statusView);
    process.exitCode = exitCodeOfReply(found);
  });

const uninstall = new Command("uninstall").description("Stop and remove it. The data stays.").action(async () => {
  const service = await load();
  console.log(await service.uninstall(service.manager));
});

export const serviceCommand = new Command("service")
  .description("Run the server at log-in, as a systemd user unit or a launchd agent.")
  .addHelpText("after", examplesHelp(["service install", "service install --env OPENAI_API_KEY", "service status"]));
for (const command of [install, status, uninstall]) serviceCommand.addCommand(command.exitOverride());
