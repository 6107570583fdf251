import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "compress",
  summary: "Not built yet.",
  examples: ["trimtab compress"],
  flags: {},
  run: () => badInput("compress is not built yet"),
});
