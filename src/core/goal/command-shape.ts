import { isProgram } from "../readers/request/commands.ts";
import { lineOf } from "../readers/shell/read.ts";
import { programIndexOf } from "../readers/shell/syntax.ts";

/**
 * How much a span looks like a command, whatever is said of it. The less it does, the plainer the words must be.
 * - `sure`: it starts with a known program or `./`, or has options or shell operators.
 * - `likely`: lower-case words, or a script's path.
 * - `name`: one word that more often names a file, a test or a function.
 * - `never`: an option, a folder, a call, a sentence.
 */
export type Shape = "sure" | "likely" | "name" | "never";

const SHELL_WORDS = /^(?:test|\[\[?|!|cd|true|false|exit|echo|diff|cmp|sleep|env|timeout|just|for|if|zsh|perl|find)$/;

/** A span from its program on, without the comments and assignments before it. */
const fromProgram = (code: string): string => {
  const [step] = lineOf(code).steps;
  const isAssigning = step?.words[0]?.includes("=");
  return code.slice((step && isAssigning ? step.offsets[programIndexOf(step)] : undefined) ?? step?.start);
};

export const shapeOf = (code: string): Shape => {
  const command = fromProgram(code);
  const [program = "", ...rest] = command.split(/\s+/);
  const hasArguments = rest.length > 0;
  if (/^(?:\(|\{ |["']?(?:\.{0,2}\/|\$))/.test(command) && hasArguments && !/^\/\w+ /.test(command)) return "sure";
  if (!/^[\p{L}\p{N}_.~/![][\p{L}\p{N}_./+:@[-]*$/u.test(program) || /\/$|^\.+$|:$/.test(program)) return "never";
  if (/^(?:[-+*/%<>]|[=!<>]?==?|=>)$/.test(rest[0] ?? "") && !isProgram(program)) return "never";
  if (/\.(?:md|txt|json|ya?ml|toml|lock|html|css|csv)$/i.test(program)) return "never";
  if (!hasArguments && /[._](?:test|spec)\.(?!sh)|(?:^|\/)test_\w+\.py|::/.test(program)) return "name";
  if (isProgram(program) || (SHELL_WORDS.test(program) && (hasArguments || program !== "test"))) return "sure";
  if (/^\p{Lu}/u.test(program) && !program.includes("/") && !/ -{1,2}\w|\.\w/.test(command)) {
    return hasArguments && !isProgram(program.toLowerCase()) ? "never" : "name";
  }
  if (hasArguments) return /\s(?:-{1,2}\w|&&|\|)|\/|\w\.\w/.test(command) ? "sure" : "likely";
  if (/\.(?:ba|z)?sh$|(?:^|\/)(?:bin|scripts?)\/[^/]+$/.test(program)) return "likely";
  return /^[a-z][a-z\d-]*$/.test(program) ? "likely" : "name";
};

const STRAIGHT: Readonly<Record<string, string>> = { "“": '"', "”": '"', "‘": "'", "’": "'", "—": "--", "–": "--" };

/** Undoes an editor's curly quotes and dashes. Inside straight quotes they are the user's data, and stay. */
export const straightened = (code: string): string =>
  code.replace(/"[^"]*"|'[^']*'|[“”‘’]|(?<= )[—–](?=[a-z]{2})/g, (found) => STRAIGHT[found] ?? found);
