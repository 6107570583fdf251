import type { PriceOverrides } from "../../domain/prices.ts";
import { addTokens, START, UNEXPLAINED } from "./context.ts";
import { type Compress, type FindingsReport, makeFindings } from "./findings.ts";
import { auditThread, type ThreadAudit } from "./thread.ts";
import { makeTotals, type Origin, type TotalsReport } from "./totals.ts";

export interface AuditReport extends TotalsReport, FindingsReport {
  readonly threads: number;
  readonly subagents: number;
  readonly context: {
    readonly isEstimate: true;
    /** The mean over the main threads. */
    readonly startTokens: number;
    /** Largest first. A part counts in every request that carried it, so the parts add up to the total input. */
    readonly parts: ReadonlyArray<{ readonly name: string; readonly tokens: number; readonly share: number }>;
  };
}

export interface Audit {
  readonly begin: (origin: Origin) => ThreadAudit;
  readonly report: () => AuditReport;
}

export interface AuditOptions {
  readonly sinceMs: number;
  readonly overrides: PriceOverrides;
  readonly compress: Compress;
}

/** Takes threads one after another, as events, and keeps their sums alone. */
export const makeAudit = ({ sinceMs, overrides, compress }: AuditOptions): Audit => {
  const totals = makeTotals(sinceMs, overrides);
  const findings = makeFindings(compress);
  const carried = new Map<string, number>();
  const starts = new Map<string, number>();
  const seen = { threads: 0, subagents: 0, startTokens: 0 };

  const begin = (origin: Origin): ThreadAudit =>
    auditThread(origin, {
      totals,
      findings,
      parentStart: origin.continues === undefined ? undefined : (starts.get(origin.continues) ?? 0),
      carry: (parts, isThreadsFirst) => {
        for (const [name, tokens] of parts) addTokens(carried, name, tokens);
        if (!isThreadsFirst) return;
        seen[origin.isSubagent ? "subagents" : "threads"]++;
        if (origin.isSubagent) return;
        const start = parts.get(START) ?? 0;
        starts.set(origin.id, start);
        seen.startTokens += start;
      },
    });

  const contextOf = ({ totals: { totalInput }, kinds }: TotalsReport): AuditReport["context"] => {
    const beside = kinds.filter(({ name }) => name === "compactions" || name === "side calls");
    const known = [
      ...[...carried]
        .filter(([name]) => name !== UNEXPLAINED)
        .map(([name, all]) => ({ name, tokens: Math.floor(all) })),
      ...beside.map(({ name, totalInput: tokens }) => ({ name, tokens })),
    ];
    const rest = known.reduce((left, { tokens }) => left - tokens, totalInput);
    return {
      isEstimate: true,
      startTokens: Math.round(seen.startTokens / Math.max(1, seen.threads)),
      parts: [...known, { name: UNEXPLAINED, tokens: rest }]
        .filter(({ tokens }) => tokens > 0)
        .map((part) => ({ ...part, share: Number((part.tokens / totalInput).toFixed(4)) }))
        .sort((a, b) => b.tokens - a.tokens),
    };
  };

  const report = (): AuditReport => {
    const sums = totals.report();
    return {
      threads: seen.threads,
      subagents: seen.subagents,
      ...sums,
      context: contextOf(sums),
      ...findings.report(),
    };
  };

  return { begin, report };
};
