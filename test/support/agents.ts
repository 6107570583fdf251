import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Reply } from "../../src/adapters/scripted/script.ts";

/** Whether `processesIn` can see anything here. */
export const hasProc = existsSync("/proc/self/cwd");

/** The names of the live processes that work in a folder. */
export const processesIn = (folder: string) =>
  (hasProc ? readdirSync("/proc") : []).flatMap((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder ? [readFileSync(`/proc/${pid}/comm`, "utf8").trim()] : [];
    } catch {
      return [];
    }
  });

/** A subscription's limit, as both providers announce one. */
export const usageLimit = (resetsAtMs: number): Reply => ({
  error: {
    status: 429,
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(Math.ceil(resetsAtMs / 1000)),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
    body: { error: { type: "usage_limit_reached", message: "limit", resets_at: Math.ceil(resetsAtMs / 1000) } },
  },
});
