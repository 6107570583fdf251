import { choice, cliOnly } from "./setting.ts";

export const runSettings = {
  agent: cliOnly(choice(["claude", "codex"], "The agent that `trimtab run` drives.")),
};
