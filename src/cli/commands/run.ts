import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "run",
  summary: "Not built yet.",
  examples: ["trimtab run"],
  flags: {},
  run: () => badInput("run is not built yet"),
});
