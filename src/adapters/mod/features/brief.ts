import * as Effect from "effect/Effect";
import { makeBriefing } from "../../../core/thread/brief.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, show } from "../host.ts";
import { isFromUser } from "../origin.ts";

const SEND = "Send it as it is";
const CANCEL = "Do not send it";

const ask = (question: string) =>
  Effect.match(
    callHost((host) => host.ui.ask(question, { header: "trimtab", options: [SEND, CANCEL] })),
    {
      onSuccess: (answer) => (answer === CANCEL ? undefined : answer === SEND ? "" : answer),
      onFailure: () => undefined,
    },
  );

export const briefFeature: FeatureOf = (settings) => {
  if (!settings.brief) return { name: "brief", hooks: {}, status: Effect.succeed(["off"]) };
  const briefing = makeBriefing(settings, { show, ask });

  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    Effect.gen(function* () {
      const { text, origin, command, isMeta, attachments, context = [] } = event;
      // Slash commands, notifications and other plugins' prompts, our own retries among them, are not the user's request.
      if (!isFromUser(origin) || command !== undefined || isMeta) return yield* next(event);
      const [cwd, turns] = yield* callHost(({ session }) => Promise.all([session.cwd(), session.turns()]));
      const sent = yield* briefing.prepare({
        text,
        cwd,
        hasAttachments: attachments !== undefined,
        hasEarlierTurns: turns > 0,
      });
      if (sent === undefined) return { drop: `Not sent: ${text}` };
      return yield* next({
        ...event,
        text: sent.prompt,
        ...(sent.addition && { context: [...context, sent.addition] }),
      });
    });

  return {
    name: "brief",
    hooks: {
      "prompt.submit": onPrompt,
      "session.end": (event, next) => Effect.zipRight(Effect.sync(briefing.forget), next(event)),
    },
    status: Effect.succeed([
      `on, by ${settings.briefWithModel ? "Haiku" : "the offline rules"}${settings.briefRecord ? ", recording" : ""}`,
    ]),
  };
};
