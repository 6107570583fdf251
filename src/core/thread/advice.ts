import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import type { Screen } from "../../ports/screen.ts";
import { Session } from "../../ports/session.ts";
import { type Advice, type AdviceRequest, advise } from "../advise/workflow.ts";
import { guessedLinesOf, promptsBlockOf } from "../memory/prompts-block.ts";
import { failingCheckIn } from "./checks.ts";
import { threadFacts } from "./facts.ts";
import { type RecordPorts, recallWords } from "./record.ts";

export type Asked = Omit<AdviceRequest, "pins">;
export type AdvicePorts = RecordPorts | Model | Permission | Screen;

/** A subagent's advisor needs most of its room for the subagent's own task. */
const BACKGROUND_CHARS = 1_200;

/** Advises the main thread. The user's words, the goal and its failing check come from the thread, unless given. */
export const adviseThread = (asked: Asked): Effect.Effect<Advice, never, AdvicePorts> =>
  Effect.gen(function* () {
    const record = yield* recallWords;
    const { said, pins, guessed } = record;
    const { goal } = yield* threadFacts;
    const background = guessedLinesOf(guessed, said.map(({ text }) => text).join("\n")).join("\n");
    const failingCheck = yield* failingCheckIn(record);
    return yield* advise({ goal: goal?.condition, failingCheck, said, background, ...asked, pins });
  });

/** Advises a subagent on its own messages. It works under the user's words too, and has no goal. */
export const adviseSubagent = (asked: Asked, own: Session["Type"]): Effect.Effect<Advice, never, AdvicePorts> =>
  Effect.flatMap(recallWords, (words) =>
    Effect.provideService(
      advise({ ...asked, pins: words.pins, background: promptsBlockOf(words, BACKGROUND_CHARS) }),
      Session,
      own,
    ),
  );
