import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "audit",
  summary: "Not built yet.",
  examples: ["trimtab audit"],
  flags: {},
  run: () => badInput("audit is not built yet"),
});
