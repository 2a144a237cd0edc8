import { Command } from "commander";
import { type ClientOptions, withServerOptions } from "@/server/cli/client/connection";

export const mcpCommand = withServerOptions(new Command("mcp"))
  .description("Offer an agent's MCP tools on standard input and output, as the agent of LOOPBOARD_TOKEN.")
  .addHelpText("after", "\nExample:\n  claude mcp add loopboard --env LOOPBOARD_TOKEN=lba_… -- loopboard mcp")
  .action(async (options: ClientOptions) => (await import("./mcp-stdio")).bridge(options));
