import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "handoff",
  summary: "Not built yet.",
  examples: ["trimtab handoff"],
  flags: {},
  run: () => badInput("handoff is not built yet"),
});
