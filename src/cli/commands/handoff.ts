import * as Effect from "effect/Effect";
import { findLatestTranscript } from "../../adapters/transcript/find.ts";
import { openTranscript } from "../../adapters/transcript/session.ts";
import { failOpen } from "../../core/domain/fail-open.ts";
import { AGENTS } from "../../core/domain/settings/run.ts";
import { draftHandoff } from "../../core/memory/handoff.ts";
import { dropHandoff, HANDOFF_DAYS, saveHandoff } from "../../core/memory/handoff-store.ts";
import { EMPTY_RECORD, loadThreadRecord, withEarlier } from "../../core/memory/thread-record.ts";
import { pinsOfThread } from "../../core/memory/typed-rules.ts";
import { Session } from "../../ports/session.ts";
import { badInput, EXIT_CODES } from "../failure.ts";
import { note, print, printJson } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { backendFlags, backendOf } from "../wiring/backend.ts";
import { loadSettings } from "../wiring/configuration.ts";
import { projectFolder } from "../wiring/project.ts";

/** A transcript's thread, with what the plugin kept for it. */
const threadOf = (transcript: string) =>
  Effect.gen(function* () {
    const session = yield* Effect.mapError(openTranscript(transcript), ({ message }) => badInput(message));
    const { threadId } = yield* session.identity;
    const record = yield* failOpen(
      "the pins were read from the transcript",
      Effect.succeed(undefined),
    )(loadThreadRecord(threadId));
    const messages = yield* session.messages;
    return {
      known: { pins: record?.pins ?? pinsOfThread(messages), record },
      session: { ...session, messages: Effect.succeed(withEarlier(record ?? EMPTY_RECORD, messages)) },
    };
  });

/** A note waits for the folder in which its thread began, which may lie anywhere in the project. */
const dropNearest = (project: string) =>
  Effect.gen(function* () {
    if ((yield* dropHandoff(process.cwd())) || (yield* dropHandoff(project))) return true;
    const transcript = yield* findLatestTranscript({ project }, process.env);
    if (transcript === undefined) return false;
    return yield* dropHandoff((yield* (yield* openTranscript(transcript)).identity).project);
  });

export const command: CliCommand = defineCommand({
  name: "handoff",
  summary: "Write a note from this project's latest thread, for a fresh one to pick up.",
  operands: "[-- NEXT STEP]",
  details: "The note is made from the thread's transcript and from git. No model is called unless --backend names one.",
  examples: ["trimtab handoff", `trimtab handoff -- "Add the missing index"`, "trimtab handoff --dry-run > note.md"],
  flags: {
    agent: Flag.choice(AGENTS, "Look only at this agent's threads."),
    thread: Flag.text("ID", "This thread, in place of the latest."),
    dryRun: Flag.toggle("Print the note, and leave none for the next thread."),
    drop: Flag.toggle("Discard the note that is waiting."),
    ...backendFlags,
    json: Flag.json,
  },
  run: (flags, operands) =>
    Effect.gen(function* () {
      const project = yield* projectFolder;
      if (flags.drop) {
        if (flags.dryRun || operands.length > 0) return yield* badInput("--drop takes no --dry-run and no next step");
        const isDropped = yield* dropNearest(project);
        yield* flags.json
          ? printJson("done", { isDropped })
          : note(isDropped ? "The note is discarded." : "No note is waiting.");
        return EXIT_CODES.done;
      }

      const backend = yield* backendOf(yield* loadSettings, flags);
      const transcript = yield* findLatestTranscript(
        { project, agent: flags.agent, threadId: flags.thread },
        process.env,
      );
      if (transcript === undefined) {
        return yield* badInput(
          flags.thread ? `there is no thread ${flags.thread}` : `no thread was found for ${project}`,
        );
      }
      const { known, session } = yield* threadOf(transcript);
      const improveWith = backend.name === "offline" ? undefined : {};
      const drafted = yield* draftHandoff({
        ...known,
        nextStep: operands.join(" "),
        isAutomatic: false,
        improveWith,
      }).pipe(Effect.provideService(Session, session), Effect.provide(backend.layer));
      if (drafted === undefined) return yield* badInput(`nothing was asked in ${transcript}`);

      const { handoff, fallback } = drafted;
      if (fallback !== undefined) yield* note(fallback);
      if (!flags.json) yield* print(handoff.note);
      const path = flags.dryRun ? null : yield* saveHandoff(handoff);
      if (flags.json) yield* printJson("done", { note: handoff.note, pins: handoff.pins, transcript, path, fallback });
      else if (path !== null)
        yield* note(`The next fresh thread in ${handoff.project} gets this note, once, within ${HANDOFF_DAYS} days.`);
      return EXIT_CODES.done;
    }),
});
