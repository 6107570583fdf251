import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "replay",
  summary: "Not built yet.",
  examples: ["trimtab replay"],
  flags: {},
  run: () => badInput("replay is not built yet"),
});
