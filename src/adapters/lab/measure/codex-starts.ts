import * as Effect from "effect/Effect";
import { CODEX_ABILITIES, type CodexAbility } from "../../../core/domain/settings/codex.ts";
import type { Settings } from "../../../core/domain/settings.ts";
import { measurementOf } from "../../../core/measure/measurement.ts";
import { partsOf } from "../../../core/measure/parts.ts";
import type { ShellError } from "../../../ports/shell.ts";
import type { ProxyError } from "../../proxy/relay.ts";
import { say } from "../../scripted/script.ts";
import { responsesPromptOf } from "../../wire/responses-prompt.ts";
import { makeCodexStage } from "./codex-stage.ts";
import { NoRequestError } from "./first-request.ts";
import type { Starts } from "./starts.ts";

/** An ability that `codexDrop` can name, and the characters that dropping it takes off the lean start. */
export interface AbilitySize {
  readonly name: CodexAbility;
  readonly chars: number;
}

export interface CodexStarts extends Starts {
  readonly abilities: ReadonlyArray<AbilitySize>;
}

/** The first request of stock Codex and behind the proxy, in a clean HOME, and once more without each ability. */
export const measureCodexStarts = (
  model: string | undefined,
): Effect.Effect<CodexStarts, ShellError | ProxyError | NoRequestError> =>
  Effect.gen(function* () {
    const stage = yield* makeCodexStage({ script: () => say("Hello.") });
    const startOf = (settings: Partial<Settings> | "stock") =>
      Effect.gen(function* () {
        const [first] = yield* stage.exec([...(model === undefined ? [] : [`--model=${model}`]), "hello"], settings);
        const prompt = responsesPromptOf(first.body);
        if (prompt === undefined)
          return yield* new NoRequestError({ message: "Codex sent a request of an unknown shape" });
        return { model: prompt.model, size: measurementOf(partsOf(prompt)) };
      });
    const [stock, ours] = [yield* startOf("stock"), yield* startOf({})];
    const abilities = yield* Effect.forEach(CODEX_ABILITIES, (name) =>
      Effect.map(startOf({ codexDrop: [name] }), ({ size }) => ({
        name,
        chars: ours.size.chars.total - size.chars.total,
      })),
    );
    return { model: ours.model, stock: stock.size, ours: ours.size, abilities };
  }).pipe(Effect.scoped);
