import { type CliCommand, defineCommand } from "../command.ts";
import { badInput } from "../failure.ts";

export const command: CliCommand = defineCommand({
  name: "install",
  summary: "Not built yet.",
  examples: ["trimtab install"],
  flags: {},
  run: () => badInput("install is not built yet"),
});
