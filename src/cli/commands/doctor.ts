import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "doctor",
  summary: "Not built yet.",
  examples: ["trimtab doctor"],
  flags: {},
  run: () => badInput("doctor is not built yet"),
});
