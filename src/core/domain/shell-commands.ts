import { isShell, programOf, simpleCommandsOf, type Words } from "./shell-words.ts";

/** Shells inside shells that are followed; more than anyone can quote. */
const MAX_SHELLS = 8;

/** A command without the assignments and keywords before it. */
const bare = (words: Words): Words => {
  const start = words.findIndex((word) => !/^(?:\w+=|(?:[!{]|if|then|elif|else|while|until|do)$)/.test(word));
  return start < 0 ? [] : words.slice(start);
};

/** The command line that `sh -c`, `eval` or `git submodule foreach` is handed, if any. */
const scriptOf = (words: Words): string | undefined => {
  if (words[0] === "eval") return words.slice(1).join(" ");
  if (words[0] === "git" && words.includes("submodule") && words.includes("foreach")) {
    return words
      .slice(words.indexOf("foreach") + 1)
      .join(" ")
      .replace(/^--recursive /, "");
  }
  const shell = words.findIndex(isShell);
  const flag = words.findIndex((word, at) => shell >= 0 && at > shell && /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word));
  return flag < 0 ? undefined : words[flag + 1];
};

/** Words that run what follows them, after flags and arguments of their own. */
const WRAPPER =
  /^(?:time|command|exec|env|sudo|doas|nohup|nice|setsid|stdbuf|timeout|xargs|parallel|find|npx|bunx|uvx|pnpm|yarn|corepack|dotenv|retry)$/;
const RUNNER = /^(?:(?:npm|bundle|mise|direnv) exec|(?:uv|poetry|pipx|op|doppler) run|python[\d.]* -m)$/;

/** The command itself or, behind a wrapper such as `sudo -u ci`, each tail that could be it. */
const unwrapped = (command: Words): ReadonlyArray<Words> => {
  const program = programOf(command[0] ?? "");
  const isWrapped = WRAPPER.test(program) || RUNNER.test(`${program} ${command[1]}`);
  if (!isWrapped || (program === "command" && /^-v$/i.test(command[1] ?? ""))) return [command];
  // A wrapper's own arguments are few; the bound keeps a huge line linear.
  return command.slice(0, 16).map((_, at) => command.slice(at));
};

/**
 * Every command that a shell line may run, inside lists, pipes, substitutions, `sh -c` and wrappers too. It is for
 * telling what a line does, never for approving or rebuilding it: scripts and variables hide what they run.
 */
export const commandsOf = (line: string, depth = 0): ReadonlyArray<Words> =>
  simpleCommandsOf(line)
    .map(bare)
    .flatMap((words) => {
      const script = depth < MAX_SHELLS ? scriptOf(words) : undefined;
      return [...unwrapped(words), ...(script === undefined ? [] : commandsOf(script, depth + 1))];
    });
