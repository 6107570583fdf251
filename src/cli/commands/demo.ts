import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "demo",
  summary: "Not built yet.",
  examples: ["trimtab demo"],
  flags: {},
  run: () => badInput("demo is not built yet"),
});
