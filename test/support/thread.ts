import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as ManagedRuntime from "effect/ManagedRuntime";
import type { Message } from "../../src/core/domain/message.ts";
import * as Facts from "../../src/core/thread/facts.ts";
import { hearPrompt } from "../../src/core/thread/prompt.ts";
import { keepBeforeSummary, restate } from "../../src/core/thread/summary.ts";
import { type Bookmark, Session } from "../../src/ports/session.ts";
import { Store } from "../../src/ports/store.ts";
import { fakeLedger, fakeModel, fakePermission, fakeScreen, fakeShell, memoryStore } from "./fakes.ts";
import { replied, typed } from "./messages.ts";

export const SUMMARY = "This session is being continued from a previous conversation.\nWork went on.";

/** One thread of a host that is all fakes. `restart` is a new process, which keeps only the transcript and the files. */
export const makeThread = ({
  threadId = "thread",
  files = new Map<string, string>(),
  store = memoryStore(files),
} = {}) => {
  const host = { messages: [] as Message[], bookmark: undefined as Bookmark | undefined, asked: [] as string[] };
  const layer = Layer.mergeAll(
    Facts.layer,
    Layer.succeed(Store, store),
    Layer.succeed(Session, {
      messages: Effect.sync(() => host.messages),
      identity: Effect.succeed({ threadId, project: "/project" }),
      bookmark: {
        get: Effect.sync(() => host.bookmark),
        set: (bookmark) => Effect.sync(() => void Object.assign(host, { bookmark })),
      },
    }),
    fakeLedger(),
    fakePermission(),
    fakeScreen(),
    fakeShell(() => ({})),
    fakeModel(({ prompt }) => `Advice ${host.asked.push(prompt)}`),
    Logger.remove(Logger.defaultLogger),
  );
  let runtime = ManagedRuntime.make(layer);
  const run = <A, E>(work: Effect.Effect<A, E, Layer.Layer.Success<typeof layer>>) => runtime.runSync(work);
  return {
    host,
    files,
    run,
    restart: () => {
      runtime = ManagedRuntime.make(layer);
    },
    type: (...prompts: string[]) => {
      for (const prompt of prompts) {
        run(hearPrompt(prompt, host.messages.length === 0));
        host.messages = [...host.messages, typed(prompt), replied("Done.")];
      }
    },
    /** The summary as the model then reads it. */
    compact: (summary = SUMMARY) => {
      run(keepBeforeSummary);
      const text = run(restate({ isSubagent: false }))?.after(summary) ?? summary;
      host.messages = [typed(text)];
      return text;
    },
  };
};
