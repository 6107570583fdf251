import type { EngineInterface, FsBytes, FsReadOptions, SessionMessagesArgs, SettingsSource } from "claude-code";
import * as Context from "effect/Context";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import type { EnvName } from "../../ports/env.ts";

type Calls<Noun extends keyof EngineInterface, Verb extends keyof EngineInterface[Noun]> = Pick<
  EngineInterface[Noun],
  Verb
>;

/** All that trimtab asks of Claude Code, as plain closures over one hook's `$`. */
export interface HostCalls {
  /** Aborts when the host gives this hook up, as it does on Esc. */
  readonly signal: AbortSignal;
  readonly ui: Calls<"ui", "log" | "ask" | "invalidate">;
  readonly model: Calls<"model", "complete">;
  readonly session: Calls<
    "session",
    "messages" | "cwd" | "root" | "model" | "turns" | "id" | "usage" | "info" | "append"
  >;
  readonly turn: Calls<"turn", "abort">;
  readonly agent: Calls<"agent", "list">;
  readonly prompt: Calls<"prompt", "submit">;
  readonly tool: Calls<"tool", "call" | "check" | "register" | "list">;
  readonly command: Calls<"command", "run" | "register">;
  readonly fs: Calls<"fs", "read" | "write" | "remove" | "rename" | "list" | "exists" | "stat">;
  readonly process: Calls<"process", "run" | "spawn">;
  /** The merged settings, and the managed ones alone. */
  readonly settings: {
    readonly read: () => Promise<Readonly<Record<string, unknown>>>;
    readonly readFrom: (source: SettingsSource) => Promise<Readonly<Record<string, unknown>>>;
  };
  /** `sdk-cli` under `claude -p`. */
  readonly entrypoint: () => Promise<string | undefined>;
  readonly plugins: () => Promise<ReadonlyArray<Readonly<Record<"name" | "scope" | "state", string>>> | undefined>;
  /** The id of the thread whose record goes with this transcript. The host keeps it there, and hands it on to a fork. */
  readonly recordOwner: { readonly get: () => Promise<unknown>; readonly set: (threadId: string) => Promise<unknown> };
  /** The variable that says at how many tokens the host compacts. */
  readonly compactWindow: {
    readonly get: () => Promise<string | undefined>;
    readonly set: (tokens: string | undefined) => Promise<unknown>;
  };
  readonly readEnv: Readonly<Record<EnvName, () => Promise<string | undefined>>>;
  readonly setEnv: Readonly<
    Record<"CLAUDE_CODE_DISABLE_ADVISOR_TOOL" | "TRIMTAB_SPOOL", (value: string | undefined) => Promise<unknown>>
  >;
}

export class Host extends Context.Tag("trimtab/Host")<Host, HostCalls>() {}

export class HostError extends Data.TaggedError("HostError")<{ readonly message: string }> {}

export const attempt = <A>(call: () => A | Promise<A>): Effect.Effect<A, HostError> =>
  Effect.tryPromise({
    try: async () => call(),
    catch: (error) => new HostError({ message: (error as Error | undefined)?.message ?? String(error) }),
  });

/** One call to the host, as an effect. */
export const callHost = <A>(call: (host: HostCalls) => A | Promise<A>): Effect.Effect<A, HostError, Host> =>
  Effect.flatMap(Host, (host) => attempt(() => call(host)));

/** One line in the transcript, which the model does not read. */
export const show = (line: string): Effect.Effect<void, never, Host> =>
  Effect.ignore(callHost((host) => host.ui.log(line)));

export const redraw: Effect.Effect<void, never, Host> = Effect.ignore(
  callHost((host) => host.ui.invalidate("ui.render")),
);

/** The host's loader follows `$` through the source, so each call is written out and this is a declaration. */
export function hostOf($: EngineInterface, signal: AbortSignal): HostCalls {
  return {
    signal,
    ui: {
      log: (text, options) => $.ui.log(text, options),
      ask: (question, options) => $.ui.ask(question, options),
      invalidate: (event) => $.ui.invalidate(event),
    },
    model: { complete: (request, options) => $.model.complete(request, options) },
    session: {
      messages: ((args: SessionMessagesArgs = {}) => $.session.messages(args)) as HostCalls["session"]["messages"],
      cwd: () => $.session.cwd(),
      root: () => $.session.root(),
      model: () => $.session.model(),
      turns: () => $.session.turns(),
      id: () => $.session.id(),
      usage: (args) => $.session.usage(args),
      info: () => $.session.info(),
      append: (args) => $.session.append(args),
    },
    turn: { abort: (input) => $.turn.abort(input) },
    agent: { list: () => $.agent.list() },
    prompt: { submit: (input) => $.prompt.submit(input) },
    tool: {
      call: ((input: never) => $.tool.call(input)) as HostCalls["tool"]["call"],
      check: (input) => $.tool.check(input),
      register: (tool) => $.tool.register(tool),
      list: () => $.tool.list(),
    },
    command: {
      run: (input) => $.command.run(input),
      register: (command) => $.command.register(command),
    },
    fs: {
      read: ((path: string, options: FsReadOptions = { as: "text" }) =>
        $.fs.read(path, options)) as HostCalls["fs"]["read"],
      write: ((path: string, data: string | FsBytes) => $.fs.write(path, data)) as HostCalls["fs"]["write"],
      remove: ((path: string) => $.fs.remove(path)) as HostCalls["fs"]["remove"],
      rename: (from, to) => $.fs.rename(from, to),
      list: (path) => $.fs.list(path),
      exists: (path) => $.fs.exists(path),
      stat: (path, options) => $.fs.stat(path, options),
    },
    process: { run: (argv, init) => $.process.run(argv, init), spawn: (request) => $.process.spawn(request) },
    settings: { read: () => $.settings.read(), readFrom: (source) => $.settings.read({ source }) },
    entrypoint: () => $.env.get("CLAUDE_CODE_ENTRYPOINT"),
    plugins: async () => (await $.state.get({ plugin: "engine", key: "plugins" })).value,
    recordOwner: {
      get: async () => (await $.state.get({ plugin: "trimtab", key: "recordOwner" })).value,
      set: (threadId) => $.state.set({ plugin: "trimtab", key: "recordOwner" }, threadId, { lasts: "transcript" }),
    },
    compactWindow: {
      get: () => $.env.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW"),
      set: (tokens) => $.env.set("CLAUDE_CODE_AUTO_COMPACT_WINDOW", tokens),
    },
    readEnv: {
      HOME: () => $.env.get("HOME"),
      XDG_STATE_HOME: () => $.env.get("XDG_STATE_HOME"),
      TRIMTAB_HOME: () => $.env.get("TRIMTAB_HOME"),
      TRIMTAB_OFF: () => $.env.get("TRIMTAB_OFF"),
      TRIMTAB_AUTONOMOUS: () => $.env.get("TRIMTAB_AUTONOMOUS"),
      DISABLE_COMPACT: () => $.env.get("DISABLE_COMPACT"),
    },
    setEnv: {
      CLAUDE_CODE_DISABLE_ADVISOR_TOOL: (value) => $.env.set("CLAUDE_CODE_DISABLE_ADVISOR_TOOL", value),
      TRIMTAB_SPOOL: (value) => $.env.set("TRIMTAB_SPOOL", value),
    },
  };
}
