import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "eval",
  summary: "Not built yet.",
  examples: ["trimtab eval"],
  flags: {},
  run: () => badInput("eval is not built yet"),
});
