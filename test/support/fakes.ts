import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { LedgerEntry } from "../../src/core/domain/ledger-entry.ts";
import type { Message } from "../../src/core/domain/message.ts";
import { Env } from "../../src/ports/env.ts";
import { Ledger } from "../../src/ports/ledger.ts";
import { Model, type ModelError, type ModelRequest } from "../../src/ports/model.ts";
import { type Action, Permission, type Verdict } from "../../src/ports/permission.ts";
import { Screen } from "../../src/ports/screen.ts";
import { Session } from "../../src/ports/session.ts";
import { Shell, type ShellRequest, type ShellResult } from "../../src/ports/shell.ts";
import { Store } from "../../src/ports/store.ts";

export const fakeEnv = (values: Record<string, string> = {}) =>
  Layer.succeed(Env, { read: (name) => Effect.succeed(values[name]) });

export const fakeLedger = (entries: LedgerEntry[] = []) =>
  Layer.succeed(Ledger, { record: (entry) => Effect.sync(() => void entries.push(entry)) });

export const fakeModel = (answer: (request: ModelRequest) => string | ModelError) =>
  Layer.succeed(Model, {
    complete: (request) =>
      Effect.suspend(() => {
        const text = answer(request);
        const usage = { fresh: 100, cacheWrite: 0, cacheRead: 0, output: 10 };
        return typeof text === "string" ? Effect.succeed({ text, model: request.model ?? "fake", usage }) : text;
      }),
  });

export const fakePermission = (decide: (action: Action) => Verdict["decision"] = () => "allow") =>
  Layer.succeed(Permission, { verdict: (action) => Effect.sync(() => ({ decision: decide(action) })) });

export const fakeScreen = (mask: (text: string, about: string) => string | undefined = (text) => text) => {
  const pass = (text: string, about: string) => Effect.sync(() => mask(text, about));
  return Layer.succeed(Screen, { pass, passFile: pass });
};

export const fakeSession = (messages: Message[], identity = { threadId: "thread", project: "/project" }) =>
  Layer.succeed(Session, { messages: Effect.succeed(messages), identity: Effect.succeed(identity) });

export const fakeShell = (run: (request: ShellRequest) => Partial<ShellResult>) =>
  Layer.succeed(Shell, {
    run: (request) =>
      Effect.sync(() => ({ end: { kind: "exited", code: 0 }, stdout: "", stderr: "", ...run(request) })),
  });

export const memoryStore = (files = new Map<string, string>()): Store["Type"] => ({
  get: (key) => Effect.sync(() => files.get(key)),
  put: (key, text) => Effect.sync(() => void files.set(key, text)),
  list: (folder) =>
    Effect.sync(() => {
      const below = [...files.keys()].filter((key) => key.startsWith(`${folder}/`));
      return [...new Set(below.map((key) => key.slice(folder.length + 1).split("/")[0] as string))]
        .sort()
        .map((name) => {
          const key = `${folder}/${name}`;
          const bytes = Buffer.byteLength(files.get(key) ?? "");
          return { name, isFolder: !files.has(key), bytes, modifiedMs: below.indexOf(key) };
        });
    }),
  move: (from, to) =>
    Effect.sync(() => {
      const text = files.get(from);
      if (text !== undefined) files.set(to, text);
      return files.delete(from);
    }),
  remove: (key) => Effect.sync(() => void files.delete(key)),
  pathOf: (key) => Effect.succeed(`/state/${key}`),
});

export const fakeStore = (files = new Map<string, string>()) => Layer.succeed(Store, memoryStore(files));
