import type { Dialect } from "./dialect.ts";

const TYPES: Readonly<Record<number, string>> = { 401: "authentication_error", 429: "rate_limit_error" };

/** The error body that both of OpenAI's APIs send. */
export const openAiError: Dialect["error"] = (status, message) => ({
  error: { message, type: TYPES[status] ?? (status < 500 ? "invalid_request_error" : "server_error"), code: null },
});
