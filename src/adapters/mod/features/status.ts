import * as Effect from "effect/Effect";
import { reasonOf } from "../../../core/domain/fail-open.ts";
import { OFF_UNDER_GUARD } from "../../../core/domain/organisation-guard.ts";
import { spanOf } from "../../../core/goal/plan.ts";
import { noteThread } from "../../../core/thread/facts.ts";
import { writableFolder } from "../../../ports/store.ts";
import type { Configuration } from "../configuration.ts";
import type { Feature, PluginServices } from "../feature.ts";
import { callHost } from "../host.ts";
import { isPinCommand } from "./pins.ts";

const linesOf = ({ name, status }: Pick<Feature, "name" | "status">): Effect.Effect<string, never, PluginServices> =>
  status.pipe(
    Effect.catchAllCause((cause) => Effect.succeed([`unknown: ${reasonOf(cause)}`])),
    Effect.map(([first, ...rest]) => [`- **${name}**: ${first}`, ...rest.map((line) => `  - ${line}`)].join("\n")),
  );

const STATE_FOLDER = {
  name: "state folder",
  status: Effect.match(writableFolder, {
    onSuccess: (folder) => [`\`${folder}\``],
    onFailure: ({ message }) => [`nothing is saved or shortened: ${message}`],
  }),
};

/** `/trimtab`: what is on, and how each feature stands. A feature answers its own words, such as `pin`, beneath. */
export const statusFeature = (features: ReadonlyArray<Feature>, { notes, files }: Configuration): Feature => {
  const read = {
    name: "settings",
    status: Effect.succeed(files.length > 0 ? ["read from", ...files.map(spanOf)] : ["no file"]),
  };
  /** Whether `prompt.compose` or Stop is heard, of which the guard keeps both. It is known once a turn has ended. */
  let isHeard: boolean | undefined;
  const hear = <A>(passed: A): A => {
    isHeard = true;
    return passed;
  };
  const guardLines = Effect.gen(function* () {
    const managed = yield* Effect.orElseSucceed(
      callHost((host) => host.settings.readFrom("policy")),
      () => ({}),
    );
    if (isHeard ?? Object.keys(managed).length === 0) return [];
    const off = OFF_UNDER_GUARD.map((what) => `- ${what}`).join("\n");
    return [`Your organisation's guard keeps some events from plugins. Whatever is said above, these are off:\n${off}`];
  });
  return {
    name: "status",
    status: Effect.succeed([]),
    hooks: {
      "session.start": (event, next) =>
        Effect.gen(function* () {
          yield* noteThread({ isInteractive: event.isInteractive });
          yield* callHost((host) => {
            for (const line of notes) host.ui.log(line);
            return host.command.register({
              name: "trimtab",
              description: "Show what trimtab is doing; add or drop a pin",
              argumentHint: "[pin RULE | unpin N]",
              immediate: true,
            });
          });
          return yield* next(event);
        }),
      "prompt.compose": (event, next) => next(hear(event)),
      "classic.Stop": (event, next) => next(hear(event)),
      "turn.complete": (event, next) => {
        if (event.reason === "answer") isHeard ??= false;
        return next(event);
      },
      "command.run": (event, next) =>
        event.command !== "trimtab" || isPinCommand(event.command, event.args)
          ? next(event)
          : Effect.zipWith(
              Effect.forEach([...features, read, STATE_FOLDER], linesOf),
              guardLines,
              (lines, guarded) => ({
                text: ["status", lines.join("\n"), ...guarded, ...notes].join("\n\n"),
                isTextDisplayOnly: true as const,
              }),
            ),
    },
  };
};
