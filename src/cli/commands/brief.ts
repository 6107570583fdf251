import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "brief",
  summary: "Not built yet.",
  examples: ["trimtab brief"],
  flags: {},
  run: () => badInput("brief is not built yet"),
});
