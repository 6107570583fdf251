import { choice, cliOnly, count, text, toggle } from "./setting.ts";

export const BACKENDS = ["offline", "openai", "anthropic", "codex", "claude"] as const;
export type BackendName = (typeof BACKENDS)[number];

export const briefSettings = {
  brief: toggle(false, "never", "In the plugin, add a brief to each prompt."),
  briefWithModel: toggle(false, "never", "In the plugin, let Haiku decide the brief, at one side call a prompt."),
  briefTimeoutSeconds: count(
    15,
    [1, 600],
    "never",
    "How long a model may take over a brief before the offline rules decide.",
  ),
  briefRecord: toggle(false, "never", "Keep each brief's prompt and decision for `trimtab replay`."),
  backend: cliOnly(
    choice(
      BACKENDS,
      "never",
      "The small model behind the CLI's side calls: the offline rules, an API or an agent's CLI.",
    ),
  ),
  backendModel: cliOnly(text("", "never", "The backend's model, in place of its default.")),
  backendUrl: cliOnly(text("", "never", "The base URL of the `openai` or `anthropic` backend.")),
};
