import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "measure",
  summary: "Not built yet.",
  examples: ["trimtab measure"],
  flags: {},
  run: () => badInput("measure is not built yet"),
});
