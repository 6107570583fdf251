import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "uninstall",
  summary: "Not built yet.",
  examples: ["trimtab uninstall"],
  flags: {},
  run: () => badInput("uninstall is not built yet"),
});
