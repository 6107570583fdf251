import * as Effect from "effect/Effect";
import { Model, type ModelError } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import type { Screen } from "../../ports/screen.ts";
import { Session } from "../../ports/session.ts";
import type { Settings } from "../domain/settings.ts";
import type { Usage } from "../domain/usage.ts";
import { contextOf, type Situation } from "./context.ts";
import { type NamedFiles, readNamedFiles } from "./named-files.ts";
import system from "./system.md";

export interface AdviceRequest extends Omit<Situation, "messages" | "files"> {
  readonly files?: NamedFiles | undefined;
  readonly settings: Pick<Settings, "advisorModel" | "advisorEffort">;
}

export interface Advice {
  /** A `cut-off` reply still holds advice; a `failed` one holds none. */
  readonly outcome: "answered" | "cut-off" | "failed";
  /** What the agent reads: the advice, or the cause of there being none. */
  readonly text: string;
}

/** With the system prompt and the host's own fields, a request stays under 8,000 characters, or 14,000 at the very most. */
const BUDGET_CHARS = { base: 6_200, files: 6_000, most: 12_500 };
/** Ten short lines need a few hundred, so a reply that reaches this has run away. */
const MAX_TOKENS = 2_048;
const TIMEOUT_MS = 120_000;

const budgetOf = ({ pins, files }: Situation): number =>
  Math.min(BUDGET_CHARS.most, BUDGET_CHARS.base + pins.join("").length + (files.length > 0 ? BUDGET_CHARS.files : 0));

const logCall = ({ model, usage }: { model: string; usage?: Usage | undefined }): Effect.Effect<void> =>
  Effect.logInfo(
    usage === undefined
      ? `advise: ${model} reported no usage`
      : `advise: ${model} in ${usage.fresh}, cache read ${usage.cacheRead}, cache write ${usage.cacheWrite}, out ${usage.output}`,
  );

const failed = (cause: string): Advice => ({ outcome: "failed", text: `No advice: ${cause}.` });

const adviceOfError = ({ reason, message, partialText }: ModelError): Advice =>
  reason === "cut-off" && partialText?.trim()
    ? {
        outcome: "cut-off",
        text: `${partialText.trim()}\n[Cut off: ${message}. Ask a narrower question for the rest.]`,
      }
    : failed(`${message} (${reason}). Ask again, or go on without it`);

/** Asks the advisor one question about the thread. It never fails: a cause comes back as the advice's text. */
export const advise = (request: AdviceRequest): Effect.Effect<Advice, never, Model | Session | Permission | Screen> =>
  Effect.gen(function* () {
    if (request.question.trim() === "") return failed("the question is empty");
    const messages = yield* (yield* Session).messages;
    const { files, unsent } = request.files ? yield* readNamedFiles(request.files) : { files: [], unsent: [] };
    const situation = { ...request, messages, files };
    const advice = yield* (yield* Model)
      .complete({
        purpose: "advisor",
        model: request.settings.advisorModel,
        effort: request.settings.advisorEffort,
        system,
        prompt: contextOf(situation, budgetOf(situation)),
        maxTokens: MAX_TOKENS,
        timeoutMs: TIMEOUT_MS,
      })
      .pipe(
        Effect.tapBoth({ onSuccess: logCall, onFailure: logCall }),
        Effect.match({
          onSuccess: ({ text }): Advice => ({ outcome: "answered", text: text.trim() }),
          onFailure: adviceOfError,
        }),
      );
    return {
      ...advice,
      text: [advice.text, ...unsent.map((line) => `[Not shown to the advisor: ${line}]`)].join("\n"),
    };
  }).pipe(Effect.catchTag("SessionError", ({ message }) => Effect.succeed(failed(message))));

export const advisesOnStall = ({ adviseOnStall, advisor }: Settings): boolean => adviseOnStall && advisor !== "off";
