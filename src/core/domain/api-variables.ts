/** A key for the small model alone. It comes before the provider's usual variable, which is then left to the agent. */
export const OWN_KEY = "TRIMTAB_API_KEY";

/** The environment variables that each provider's own tools read. */
export const API_VARIABLES = {
  openai: { keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL" },
  anthropic: {
    keyVariable: "ANTHROPIC_API_KEY",
    tokenVariable: "ANTHROPIC_AUTH_TOKEN",
    urlVariable: "ANTHROPIC_BASE_URL",
  },
} as const;
