import type { PromptOrigin } from "claude-code";

/** Notifications, other sessions and plugins, our own retries among them, do not speak for the user. */
export const isFromUser = ({ kind }: PromptOrigin): boolean =>
  kind === "composer" || kind === "bridge" || kind === "sdk";
