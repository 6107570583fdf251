import * as Effect from "effect/Effect";
import { Ledger } from "../../ports/ledger.ts";
import type { Settings } from "../domain/settings.ts";
import { attachmentTextOf } from "../lean/listings.ts";
import { type Composition, type Section, type Start, sectionsOf } from "../lean/sections.ts";
import { selfNamingAnswer, type ToolDescription, toolAnswer, toolsToDefer } from "../lean/tool-answer.ts";
import { variantOf } from "../lean/variant.ts";

/** What the host says of the system prompt that it is putting together. */
export interface Composing extends Pick<Composition, "outputStyle" | "disableCompact"> {
  readonly model: string;
  readonly tools: ReadonlyArray<string>;
  /** False for a prompt that is only measured, as by `/context`. */
  readonly isSent: boolean;
}

/** The lean start of one thread after another: what may still be cut, and what the first request saved. */
export interface LeanStart {
  /** Only a thread with no turn yet is cut and counted: in an older one a cut would rewrite what was sent. */
  readonly open: (isNew: boolean) => void;
  /** A compaction drops the attachments that were sent, so later ones may be cut again. */
  readonly compacted: () => void;
  readonly compose: (stock: ReadonlyArray<Section>, composing: Composing) => ReadonlyArray<Section>;
  /** `offered` lists the host's tools, and runs only when no prompt of ours has named the deferred ones. */
  readonly describe: <A extends ToolDescription, E, R>(
    tool: { readonly name: string; readonly isLoaded: boolean },
    stock: A,
    offered: Effect.Effect<ReadonlyArray<string>, E, R>,
  ) => Effect.Effect<A, E, R>;
  readonly attach: (type: string, stock: string, isMainThread: boolean) => string;
  /** Puts the first request's cuts on the ledger, once. */
  readonly recordSaving: Effect.Effect<void, never, Ledger>;
  readonly status: () => ReadonlyArray<string>;
}

const joined = (sections: ReadonlyArray<Section>): string => sections.map(({ text }) => text).join("\n\n");

export const makeLeanStart = ({ leanKeepTools, handoff }: Pick<Settings, "leanKeepTools" | "handoff">): LeanStart => {
  let mayCutAttachments = false;
  let start: Start | undefined;
  /** By what was cut, until they are recorded. The host asks about some things twice, and sends them once. */
  let cuts: Map<string, readonly [host: number, shown: number]> | undefined;

  const count = (what: string, host: string, shown: string): void => {
    if (!cuts?.has(what)) cuts?.set(what, [host.length, shown.length]);
  };

  return {
    open: (isNew) => {
      [mayCutAttachments, start, cuts] = [isNew, undefined, isNew ? new Map() : undefined];
    },
    compacted: () => {
      mayCutAttachments = true;
    },
    compose: (stock, { model, tools, isSent, ...rest }) => {
      const chosen = start ?? { variant: variantOf(model), deferred: toolsToDefer(tools, leanKeepTools) };
      const sections = sectionsOf(stock, { ...chosen, ...rest, isHandoffOn: handoff });
      if (isSent) {
        start = chosen;
        count("system", joined(stock), joined(sections));
      }
      return sections;
    },
    describe: ({ name, isLoaded }, stock, offered) =>
      Effect.map(
        start
          ? Effect.succeed(toolAnswer(name, stock, start.deferred))
          : Effect.map(offered, (tools) => selfNamingAnswer(name, stock, toolsToDefer(tools, leanKeepTools))),
        (answer) => {
          // The host shows a plugin no tool's schema, so a deferred tool's goes uncounted and the saving is understated.
          if (isLoaded) count(`tool ${name}`, stock.description, answer.isDeferred ? "" : answer.description);
          return answer;
        },
      ),
    attach: (type, stock, isMainThread) => {
      const text = mayCutAttachments ? attachmentTextOf(type, stock) : stock;
      if (text !== stock && isMainThread) count(type, stock, text);
      return text;
    },
    recordSaving: Effect.flatMap(Ledger, (ledger) => {
      if (cuts === undefined) return Effect.void;
      const sizes = [...cuts.values()];
      const sum = (side: 0 | 1): number => sizes.reduce((total, size) => total + size[side], 0);
      cuts = undefined;
      return ledger.record({ kind: "lean-start", hostChars: sum(0), shownChars: sum(1) });
    }),
    status: () => [
      mayCutAttachments ? "on" : "on; this thread was resumed, and what it has sent stays as it is",
      ...(start?.deferred.length ? [`loaded on demand: ${start.deferred.join(", ")}`] : []),
    ],
  };
};
