import type { Words } from "./syntax.ts";
import { type Command, isShell, programOf, simpleCommandsOf } from "./words.ts";

/** Shells inside shells that are followed; more than anyone can quote. */
const MAX_SHELLS = 8;

const PRELUDE = /^(?:\w+\+?=|(?:[!{]|if|then|elif|else|while|until|do|function)$)/;

/** A command without the assignments and keywords before it. */
const bare = (words: Words): Words => {
  const start = words.findIndex((word, at) => !PRELUDE.test(word) && words[at - 1] !== "function");
  return start < 0 ? [] : words.slice(start);
};

/** The words after the one at `at`, from the first that is no flag. */
const operandsAfter = (words: Words, at: number): Words => {
  const start = words.findIndex((word, index) => index > at && !word.startsWith("-"));
  return start < 0 ? [] : words.slice(start);
};

/** The command line that `sh -c`, `npx -c`, `eval` or `git submodule foreach` is handed, or that a shell reads. */
export const scriptOf = (words: Words, input: string): string | undefined => {
  if (words[0] === "eval") return words.slice(1).join(" ");
  if (words[0] === "git" && words.includes("submodule") && words.includes("foreach")) {
    return operandsAfter(words, words.indexOf("foreach")).join(" ");
  }
  const runner = words.findIndex((word) => isShell(word) || /^(?:np[mx]|flock)$/.test(programOf(word)));
  if (runner < 0) return undefined;
  const flag = words.findIndex((word, at) => at > runner && /^-(?:[a-z]{0,8}c[a-z]{0,8}|-call)$/.test(word));
  if (flag >= 0) return operandsAfter(words, flag)[0];
  return words.some(isShell) ? input : undefined;
};

/** Words that run what follows them, after flags and arguments of their own. */
const WRAPPER =
  /^(?:time|command|exec|env|sudo|doas|nohup|nice|setsid|stdbuf|g?timeout|flock|caffeinate|sshpass|xargs|parallel|find|npx|bunx|uvx|pnpm|yarn|corepack|dotenv|retry)$/;
const RUNNER = /^(?:(?:npm|bundle|mise|direnv) exec|(?:uv|poetry|pipx|op|doppler) run|python[\d.]* -m)$/;
/** These name a program without running it. */
const MENTION = /^(?:command -[vV]|(?:pnpm|yarn) (?:add|install|i|remove|up|update|upgrade|why|info))$/;

/** The command itself or, behind a wrapper such as `sudo -u ci`, each tail that could be it. */
const unwrapped = (command: Words): ReadonlyArray<Words> => {
  const program = programOf(command[0] ?? "");
  const start = `${program} ${command[1]}`;
  const isWrapped = (WRAPPER.test(program) || RUNNER.test(start)) && !MENTION.test(start);
  // A wrapper's own arguments are few; the bound keeps a huge line linear.
  return isWrapped ? command.slice(0, 16).map((_, at) => command.slice(at)) : [command];
};

/**
 * Every command that a shell line may run, inside lists, pipes, substitutions, `sh -c` and wrappers too. It is for
 * telling what a line does, never for approving or rebuilding it: scripts and variables hide what they run.
 */
export const invocationsOf = (line: string, depth = 0): ReadonlyArray<Command> =>
  simpleCommandsOf(line).flatMap((command) => {
    const words = bare(command.words);
    if (words.length === 0) return [];
    const script = depth < MAX_SHELLS ? scriptOf(words, command.input) : undefined;
    return [
      ...unwrapped(words).map((tail) => ({ ...command, words: tail })),
      ...(script === undefined ? [] : invocationsOf(script, depth + 1)),
    ];
  });

/** The words of each of those commands. */
export const commandsOf = (line: string): ReadonlyArray<Words> => invocationsOf(line).map(({ words }) => words);
