import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import type { Brief } from "../../../core/brief/decide.ts";
import { briefPrompt } from "../../../core/brief/workflow.ts";
import { threadFacts } from "../../../core/thread/facts.ts";
import { Ledger } from "../../../ports/ledger.ts";
import type { Event, FeatureOf, Hook } from "../feature.ts";
import { callHost, show } from "../host.ts";
import { isFromUser } from "../origin.ts";

const SEND = "Send it as it is";
const CANCEL = "Do not send it";

/** As many as a model is shown. */
const REMEMBERED_TURNS = 6;
/** The host gives a hook ten seconds of its own time, and a longer prompt is a paste that a brief adds nothing to. */
const PROMPT_CHARS = 100_000;

/** Slash commands, notifications and other plugins' prompts, our own retries among them, are not the user's request. */
const isTyped = ({ origin, command, isMeta, text }: Event<"prompt.submit">): boolean =>
  isFromUser(origin) && command === undefined && !isMeta && text.length <= PROMPT_CHARS;

export const briefFeature: FeatureOf = (settings) => {
  if (!settings.brief) return { name: "brief", hooks: {}, status: Effect.succeed(["off"]) };
  const backend = settings.briefWithModel ? "haiku" : "offline";
  const intents = Ref.unsafeMake<ReadonlyArray<string>>([]);

  const briefOf = (prompt: string, mayAsk: boolean) =>
    Effect.gen(function* () {
      const { isInteractive, goal } = yield* threadFacts;
      const remembered = yield* Ref.get(intents);
      const isResumed = remembered.length === 0 && (yield* callHost((host) => host.session.turns())) > 0;
      const history = isResumed ? ["(earlier turns, from before this thread was resumed)"] : remembered;
      const cwd = yield* callHost((host) => host.session.cwd());
      const brief = yield* briefPrompt(
        { prompt, history, isAutonomous: !mayAsk || !isInteractive || goal !== undefined },
        { backend, cwd, timeoutMs: settings.briefTimeoutSeconds * 1000, isRecorded: settings.briefRecord },
      );
      yield* Effect.forEach(brief.notes, (line) => show(`brief: ${line}`));
      return brief;
    });

  /** The brief once the user has answered its question, or `undefined` when they call the prompt back. */
  const clarified = (brief: Brief, question: string) =>
    Effect.gen(function* () {
      const answer = yield* Effect.orElseSucceed(
        callHost((host) => host.ui.ask(question, { header: "trimtab", options: [SEND, CANCEL] })),
        () => CANCEL,
      );
      if (answer === CANCEL) return undefined;
      return yield* briefOf(answer === SEND ? brief.prompt : `${brief.prompt}\n\n${answer}`, false);
    });

  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    Effect.gen(function* () {
      if (!isTyped(event)) return yield* next(event);
      // A screenshot can say what "fix this" means.
      const first = yield* briefOf(event.text, event.attachments === undefined);
      const brief = first.question === undefined ? first : yield* clarified(first, first.question);
      if (brief === undefined) return { drop: `Not sent: ${event.text}` };

      yield* Ref.update(intents, (earlier) => [...earlier, brief.intent].slice(-REMEMBERED_TURNS));
      if (brief.addition === "") return yield* next({ ...event, text: brief.prompt });
      yield* (yield* Ledger).record({ kind: "addition", feature: "brief", chars: brief.addition.length });
      return yield* next({ ...event, text: brief.prompt, context: [...(event.context ?? []), brief.addition] });
    });

  return {
    name: "brief",
    hooks: {
      "prompt.submit": onPrompt,
      "session.end": (event, next) => Effect.zipRight(Ref.set(intents, []), next(event)),
    },
    status: Effect.succeed([
      `on, by ${settings.briefWithModel ? "Haiku" : "the offline rules"}${settings.briefRecord ? ", recording" : ""}`,
    ]),
  };
};
