import { cliOnly, names, type Setting, toggle } from "./setting.ts";

export const CODEX_ABILITIES = ["agents", "web", "questions", "skills", "sleep"] as const;
export type CodexAbility = (typeof CODEX_ABILITIES)[number];

const codexDrop: Setting<ReadonlyArray<string>> = {
  ...names(
    "never",
    "Abilities that Codex starts without behind the proxy. `trimtab measure --agent codex` gives their sizes.",
  ),
  isValid: (given) => Array.isArray(given) && given.every((name) => CODEX_ABILITIES.includes(name)),
  accepts: `a list of ${CODEX_ABILITIES.join(", ")}`,
};

export const codexSettings = {
  codexProxy: cliOnly(
    toggle(false, "never", "Put Codex behind trimtab's proxy in every `trimtab run`, as --proxy does."),
  ),
  codexDrop: cliOnly(codexDrop),
};
