import type { Args, Frozen, TraceEntry } from "claude-code";
import * as Effect from "effect/Effect";
import { attempt, type HostCalls } from "./host.ts";

/** Other plugins that rewrite a tool's results as they join the thread. Any of them may be masking secrets. */
export interface Neighbours {
  /** It has had its turn before ours, so it never sees what we add. */
  readonly isAbove: boolean;
  /** It sees what we show, but not what we save. */
  readonly isBeneath: boolean;
}

const byTool = new Map<string, Neighbours>();

/** Plugins that are known to have no hook on results as they join the thread. */
export const bystanders = new Set<string>();

/** The host tells who else heard a result only afterwards, so each result teaches us about its tool's next. */
export const learnNeighbours = (
  { origin }: Frozen<Args<"session.append">>,
  beneath: ReadonlyArray<Pick<TraceEntry, "index" | "tier">>,
): void => {
  if (origin.kind !== "tool" || beneath[0] === undefined) return;
  const isBeneath = beneath.some(({ tier }) => tier !== "core" && tier !== "builtin");
  byTool.set(origin.tool, { isAbove: beneath[0].index > 1, isBeneath });
};

/** Until a tool's first result, any other plugin may be one. The host's own plugins are not the user's maskers. */
export const findNeighbours = (host: HostCalls, tool: string): Effect.Effect<Neighbours> =>
  attempt(host.plugins).pipe(
    Effect.map(
      (plugins) =>
        plugins?.filter(
          ({ name, scope, state }) => scope !== "builtin" && state !== "disabled" && !bystanders.has(name),
        ).length,
    ),
    Effect.orElseSucceed(() => undefined),
    Effect.map((count) =>
      count === 1 ? { isAbove: false, isBeneath: false } : (byTool.get(tool) ?? { isAbove: true, isBeneath: true }),
    ),
  );
