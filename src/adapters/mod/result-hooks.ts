import type { Args, Frozen } from "claude-code";
import * as Effect from "effect/Effect";
import { attempt, type HostCalls } from "./host.ts";

// What a hook does with a Bash result may depend on the command, and a script cannot be asked whether it does. Nor can
// it be shown the real command again: it would take that for a success, and act on it. So it is enough that it may hear.

interface Entry {
  readonly matcher?: string | undefined;
  readonly hooks?: ReadonlyArray<{ readonly if?: string; readonly async?: boolean }>;
}

/** The `hooks` of a settings file or of a skill. */
type Hooks = Readonly<Partial<Record<"PreToolUse" | "PostToolUse", ReadonlyArray<Entry>>>> | undefined;

/** `Bash`, `Edit|Bash`, `Edit, Bash`, `B.*`. What is no pattern, as `*`, matches. */
const matches = (tool: string, matcher = ""): boolean => {
  try {
    return new RegExp(matcher.replace(/\s*[,|]\s*/g, "|")).test(tool);
  } catch {
    return true;
  }
};

/** `Bash(terraform output:*)` cannot hold for a line without `terraform`, unless an expansion supplies it. */
const mayHold = (condition: string, command: string): boolean => {
  const [, tool = "", word = ""] = /^\s*(\w*)(?:\(\s*([\w./-]*))?/.exec(condition) ?? [];
  return "Bash".includes(tool) && (/[$`]/.test(command) || command.replace(/["'\\]/g, "").includes(word));
};

/** Whether one of these hooks may change or block a result of `command`. One that runs in the background cannot. */
export const mayHear = (hooks: unknown, command: string): boolean =>
  ((hooks as Hooks)?.PostToolUse ?? []).some(
    (entry) => matches("Bash", entry.matcher) && entry.hooks?.some((it) => !it.async && mayHold(it.if ?? "", command)),
  );

/** The events that hold both a call and its result, and the wildcards that take them in. */
const HEARS_CALLS = /^(?:tool\.(?:call|run)$|classic\.PostToolUse$|(?:tool\.|classic\.)?\*|!)/;

/** Plugins that are known to have no such hook. The host does not tell us of a module that loads before ours. */
const deaf = new Set(["trimtab", "trimtab-relay"]);

export const learnPlugin = ({ name, uses, provides, unread }: Frozen<Args<"plugin.register">>): void => {
  const hears =
    unread?.includes("hooks") ||
    uses.events.some((event) => HEARS_CALLS.test(event)) ||
    provides.hooks.some(({ event, matcher }) => event === "PostToolUse" && matches("Bash", matcher));
  deaf[hears ? "delete" : "add"](name);
};

/** The hooks of each skill that has been used. They last as long as the process. */
const skillHooks = new Map<string, unknown>();

/** `isHeard`: an event has come that a guard would keep, so each skill's hooks are known. */
export const skills = { isUsed: false, isHeard: false };

/** Keeps a skill's hooks, and gives the tools whose text they may mask or refuse. */
export const learnSkill = (skill: string, hooks: unknown): ReadonlyArray<string> => {
  skills.isHeard = true;
  skillHooks.set(skill, hooks);
  const { PreToolUse = [], PostToolUse = [] } = (hooks as Hooks) ?? {};
  return [
    ...(mayHear(hooks, "$ANY") ? ["Bash"] : []),
    ...([...PreToolUse, ...PostToolUse].some(({ matcher }) => matches("Read", matcher)) ? ["Read"] : []),
  ];
};

/** The host does not show an agent's definition. These have none that holds hooks. */
const BUILT_IN_AGENT = /^(?:general-purpose|Explore|Plan|fork)$/;

/** Whose hook may hear a result of `command`, if anyone's. */
export const findHearer = (host: HostCalls, command: string, agentId?: string) =>
  Effect.gen(function* () {
    const { hooks } = yield* attempt(host.settings.read);
    if (mayHear(hooks, command)) return "your settings";
    if (skills.isUsed && !skills.isHeard) return "a skill";
    for (const [name, its] of skillHooks) if (mayHear(its, command)) return `the skill ${name}`;
    const plugins = yield* attempt(host.plugins);
    const other = plugins?.find(
      ({ name, scope, state }) => scope !== "builtin" && state !== "disabled" && !deaf.has(name),
    );
    if (other || !plugins) return other ? `the plugin ${other.name}` : "a plugin";
    const type = agentId
      ? `${(yield* attempt(host.agent.list)).find(({ id }) => id === agentId)?.type}`
      : (yield* attempt(host.session.info)).agentType;
    return type && !BUILT_IN_AGENT.test(type) ? `the agent ${type}` : undefined;
  });
