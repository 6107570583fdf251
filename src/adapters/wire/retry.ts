/** The part of an HTTP response that says whether, and when, to try again. */
export interface Refusal {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | undefined>>;
}

/** With no word from the provider: half a second, then doubling, as the providers' own clients do. */
const FIRST_WAIT_MS = 500;

export const backoffMsOf = (attempt: number): number => FIRST_WAIT_MS * 2 ** attempt;

function askedWaitMsOf({ headers }: Refusal, nowMs: number): number | undefined {
  const inMs = Number.parseFloat(headers["retry-after-ms"] ?? "");
  if (inMs >= 0) return inMs;
  const after = headers["retry-after"] ?? "";
  const waitMs = /^\d+(?:\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - nowMs;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

/** How long to wait before the next attempt (the first is 0), or `undefined` when another would fail the same way. */
export function retryWaitMsOf(refusal: Refusal, attempt: number, nowMs: number): number | undefined {
  const { status, headers } = refusal;
  const advice = headers["x-should-retry"];
  const isPassing = [408, 409, 429].includes(status) || status >= 500;
  if (status < 400 || advice === "false" || !(isPassing || advice === "true")) return undefined;
  return askedWaitMsOf(refusal, nowMs) ?? backoffMsOf(attempt);
}
