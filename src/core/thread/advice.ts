import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import { Session } from "../../ports/session.ts";
import { type Advice, type AdviceRequest, advise } from "../advise/workflow.ts";
import { threadFacts } from "./facts.ts";
import { failingCheckIn, inWholeThread, type RecordPorts, recall } from "./record.ts";

export type Asked = Omit<AdviceRequest, "pins">;
export type AdvicePorts = RecordPorts | Model | Permission;

/** Advises the main thread. The user's words, the goal and its failing check come from the thread, unless given. */
export const adviseThread = (asked: Asked): Effect.Effect<Advice, never, AdvicePorts> =>
  inWholeThread((record) =>
    Effect.gen(function* () {
      const { goal } = yield* threadFacts;
      return yield* advise({
        goal: goal?.condition,
        failingCheck: yield* failingCheckIn(record),
        ...asked,
        pins: record.pins,
      });
    }),
  );

/** Advises a subagent on its own messages. It works under the user's words too, and has no goal. */
export const adviseSubagent = (asked: Asked, own: Session["Type"]): Effect.Effect<Advice, never, AdvicePorts> =>
  Effect.flatMap(recall, ({ pins }) => Effect.provideService(advise({ ...asked, pins }), Session, own));
