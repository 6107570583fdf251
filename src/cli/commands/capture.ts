import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "capture",
  summary: "Not built yet.",
  examples: ["trimtab capture"],
  flags: {},
  run: () => badInput("capture is not built yet"),
});
