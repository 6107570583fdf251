import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { attachmentTextOf, isAgentDropped } from "../../../core/lean/listings.ts";
import { type Section, type Start, sectionsOf } from "../../../core/lean/sections.ts";
import { selfNamingAnswer, toolAnswer, toolsToDefer } from "../../../core/lean/tool-answer.ts";
import { subagentBlockOf, variantOf } from "../../../core/lean/variant.ts";
import { Env } from "../../../ports/env.ts";
import { Ledger } from "../../../ports/ledger.ts";
import type { FeatureOf, Hooks } from "../feature.ts";
import { callHost } from "../host.ts";

interface Cut {
  readonly hostChars: number;
  readonly shownChars: number;
}

interface LeanThread {
  /** The host asks again about attachments that it has sent, so in an older thread a cut would rewrite history. */
  readonly mayCutAttachments: boolean;
  readonly start?: Start;
  /** The first request's cuts, by what was cut, until they are recorded. A resumed thread has none to count. */
  readonly cuts?: Readonly<Record<string, Cut>> | undefined;
}

const NEW_THREAD: LeanThread = { mayCutAttachments: true, cuts: {} };
const OLD_THREAD: LeanThread = { mayCutAttachments: false };

const joined = (sections: ReadonlyArray<Section>): string => sections.map(({ text }) => text).join("\n\n");

const toolNames = callHost(async (host) => (await host.tool.list()).map(({ name }) => name));

export const leanFeature: FeatureOf = (settings) => {
  if (!settings.lean) return { name: "lean", hooks: {}, status: Effect.succeed(["off"]) };

  const thread = Ref.unsafeMake(OLD_THREAD);
  const change = (changed: Partial<LeanThread>) => Ref.update(thread, (it) => ({ ...it, ...changed }));
  const count = (what: string, host: string, shown: string) =>
    Ref.update(thread, (it) => ({
      ...it,
      cuts: it.cuts && { [what]: { hostChars: host.length, shownChars: shown.length }, ...it.cuts },
    }));

  // The host shows a plugin no tool's schema, so those of the deferred tools go uncounted and the saving is understated.
  const recordSaving = Effect.gen(function* () {
    const { cuts } = yield* Ref.getAndUpdate(thread, (it) => ({ ...it, cuts: undefined }));
    if (cuts === undefined) return;
    const sum = (side: keyof Cut): number => Object.values(cuts).reduce((total, cut) => total + cut[side], 0);
    yield* (yield* Ledger).record({ kind: "lean-start", hostChars: sum("hostChars"), shownChars: sum("shownChars") });
  });

  const hooks: Hooks = {
    "session.start": (event, next) =>
      callHost((host) => host.session.turns()).pipe(
        Effect.flatMap((turns) => Ref.set(thread, turns > 0 ? OLD_THREAD : NEW_THREAD)),
        Effect.zipRight(next(event)),
      ),

    "session.end": (event, next) =>
      Effect.zipRight(Ref.set(thread, event.reason === "clear" ? NEW_THREAD : OLD_THREAD), next(event)),

    "session.compact": (event, next) =>
      Effect.tap(next(event), ({ skip }) =>
        skip === undefined && event.agentId === undefined && event.trigger !== "precompute"
          ? change({ mayCutAttachments: true })
          : Effect.void,
      ),

    "prompt.compose": (event, next) =>
      Effect.gen(function* () {
        const stock = yield* next(event);
        if (event.traits.includes("bare")) return stock;
        const start = (yield* Ref.get(thread)).start ?? {
          variant: variantOf(event.model),
          deferred: toolsToDefer(event.tools, settings.leanKeepTools),
        };
        const sections = sectionsOf(stock.sections, {
          ...start,
          outputStyle: event.outputStyle,
          isHandoffOn: settings.handoff,
          disableCompact: yield* (yield* Env).read("DISABLE_COMPACT"),
        });
        // `/context` composes a prompt that is never sent.
        if (!event.traits.includes("analysis")) {
          yield* change({ start });
          yield* count("system", joined(stock.sections), joined(sections));
        }
        return { ...stock, sections };
      }),

    "tool.describe": (event, next) =>
      Effect.gen(function* () {
        const stock = yield* next(event);
        if (event.provider.plugin !== "engine") return stock;
        const { start } = yield* Ref.get(thread);
        // Nothing was composed under the user's own system prompt, or yet when `/context` comes first.
        const answer = start
          ? toolAnswer(event.tool, stock, start.deferred)
          : selfNamingAnswer(event.tool, stock, toolsToDefer(yield* toolNames, settings.leanKeepTools));
        if (!event.isDeferred) {
          yield* count(`tool ${event.tool}`, stock.description, answer.isDeferred ? "" : answer.description);
        }
        return answer;
      }),

    "prompt.attachment": (event, next) =>
      Effect.gen(function* () {
        const stock = yield* next(event);
        const { mayCutAttachments } = yield* Ref.get(thread);
        if (!mayCutAttachments || stock.text === null || event.origin.kind !== "engine") return stock;
        const text = attachmentTextOf(event.type, stock.text);
        if (text !== stock.text && event.agentId === undefined) yield* count(event.type, stock.text, text);
        return { ...stock, text };
      }),

    // An agent that is already running can still be resumed.
    "agent.offer": (event, next) =>
      isAgentDropped(event) && event.agentId === undefined ? Effect.succeed({ isOffered: false }) : next(event),

    "agent.spawn": (event, next) =>
      Effect.gen(function* () {
        const block = event.resume === undefined ? subagentBlockOf(event) : "";
        const spawned = yield* next({ ...event, prompt: event.prompt + block });
        if (block !== "" && spawned.deny === undefined) {
          yield* (yield* Ledger).record({ kind: "addition", feature: "lean", chars: block.length });
        }
        return spawned;
      }),

    "turn.complete": (event, next) =>
      event.agentId === undefined ? Effect.zipRight(recordSaving, next(event)) : next(event),
  };

  const status = Effect.map(Ref.get(thread), ({ mayCutAttachments, start }) => [
    mayCutAttachments ? "on" : "on; this thread was resumed, and what it has sent stays as it is",
    ...(start?.deferred.length ? [`loaded on demand: ${start.deferred.join(", ")}`] : []),
  ]);

  return { name: "lean", hooks, status };
};
