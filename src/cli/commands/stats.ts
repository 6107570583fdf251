import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "stats",
  summary: "Not built yet.",
  examples: ["trimtab stats"],
  flags: {},
  run: () => badInput("stats is not built yet"),
});
