import * as Effect from "effect/Effect";
import type { Settings } from "../../../core/domain/settings.ts";
import { missingLinesOf, pullRequestIn, pullRequestNoteOf, reminderOf } from "../../../core/rules/attribution.ts";
import { tightened } from "../../../core/rules/publishing.ts";
import { Ledger } from "../../../ports/ledger.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost } from "../host.ts";

const askBeforePublishing: Hook<"tool.check"> = (event, next) =>
  Effect.map(next(event), (verdict) => tightened(verdict, String((event.input as { command?: unknown }).command)));

const remindOf =
  ({ commitLines, pullRequestLines }: Settings): Hook<"attribution.text"> =>
  (event, next) =>
    Effect.map(next(event), ({ text }) => ({
      text: reminderOf(text, event.kind === "commit" ? commitLines : event.kind === "pr" ? pullRequestLines : []),
    }));

/** Runs after the command, which is never changed, so that a body file written in the same line can be read. */
const checkPullRequestOf =
  (lines: ReadonlyArray<string>): Hook<"tool.call"> =>
  (event, next) =>
    Effect.gen(function* () {
      const result = yield* next(event);
      const opened = event.tool === "Bash" && !result.isError ? pullRequestIn(event.command) : undefined;
      if (opened === undefined || result.deny !== undefined) return result;
      const { text, bodyFile } = opened;
      const saved = bodyFile
        ? yield* Effect.orElseSucceed(
            callHost((host) => host.fs.read(bodyFile)),
            () => "",
          )
        : "";
      const missing = missingLinesOf(lines, `${text}\n${saved}`);
      if (missing.length === 0) return result;
      const note = pullRequestNoteOf(missing);
      yield* (yield* Ledger).record({ kind: "addition", feature: "rules", chars: note.length });
      return { ...result, context: [...(result.context ?? []), note] };
    });

export const rulesFeature: FeatureOf = (settings) => {
  const hasCommitLines = settings.commitLines.length > 0;
  const hasPullRequestLines = settings.pullRequestLines.length > 0;
  const active = [
    settings.askBeforePublishing && "ask before publishing",
    hasCommitLines && "commit lines",
    hasPullRequestLines && "pull request lines",
  ].filter(Boolean);
  return {
    name: "rules",
    hooks: {
      ...(settings.askBeforePublishing && { "tool.check": askBeforePublishing }),
      ...((hasCommitLines || hasPullRequestLines) && { "attribution.text": remindOf(settings) }),
      ...(hasPullRequestLines && { "tool.call": checkPullRequestOf(settings.pullRequestLines) }),
    },
    status: Effect.succeed([active.length > 0 ? `on (${active.join(", ")})` : "off"]),
  };
};
