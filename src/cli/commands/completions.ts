import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "completions",
  summary: "Not built yet.",
  examples: ["trimtab completions"],
  flags: {},
  run: () => badInput("completions is not built yet"),
});
