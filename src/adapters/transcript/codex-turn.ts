import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { jsonOfLine } from "../../core/domain/json-line.ts";
import { SessionError } from "../../ports/session.ts";
import { TurnContext } from "./codex-rows.ts";
import { linesOf } from "./read.ts";
import { decoderOf } from "./rows.ts";

export type Turn = typeof TurnContext.Type;

const decodeRow = decoderOf(Schema.Struct({ type: Schema.String, payload: Schema.Unknown }));

/** A row names its type before its payload, so most need no parsing. One that is torn before that might be any. */
const mayBeContext = (line: string): boolean =>
  line.includes('"turn_context"') || (line.trim() !== "" && !/"type": ?"\w+"/.test(line));

/**
 * The folder, model and sandbox of a rollout's latest turn. Where that turn's row is torn, no earlier one stands in for
 * it: its sandbox may have been wider.
 */
export const latestTurnOf = (rollout: string): Effect.Effect<Turn, SessionError> =>
  Effect.tryPromise({
    try: async (signal) => {
      let latest: unknown;
      for await (const lines of linesOf(rollout, signal)) {
        for (const line of lines.filter(mayBeContext)) {
          const row = decodeRow(jsonOfLine(line));
          if (row === undefined || row.type === "turn_context") latest = row?.payload;
        }
      }
      return Schema.decodeUnknownSync(TurnContext)(latest);
    },
    catch: () => new SessionError({ message: `cannot tell this thread's sandbox from ${rollout}` }),
  });
