import * as Effect from "effect/Effect";
import { isSuccess, Shell, type ShellEnd, type ShellError, type ShellResult } from "../../ports/shell.ts";
import { shorten } from "../readers/output/shorten.ts";
import { stemmed } from "./flood.ts";
import { markOf } from "./progress.ts";
import { argvOf, SHELL_NAME } from "./shell-line.ts";
import type { Failure } from "./state.ts";
import { durationOf } from "./wording.ts";

const NOT_FOUND = new RegExp(
  `^${SHELL_NAME}: .{1,300}: (?:command not found|No such file or directory|Permission denied)$`,
  "m",
);
const NOT_FOUND_CODE = 127;

const endingOf = (end: ShellEnd, timeoutMs: number): string => {
  if (end.kind === "timed-out") return `timed out after ${durationOf(timeoutMs)}`;
  return end.kind === "signalled" ? `was ended by ${end.signal}` : `exited with code ${end.code}`;
};

/** Each stream is shortened by itself, so that noise on one cannot crowd out the failure on the other. */
const outputOf = (command: string, { end, stdout, stderr }: ShellResult, maxChars: number): string => {
  const exitCode = end.kind === "exited" ? end.code : 1;
  const fit = (output: string, other: string): string =>
    shorten({ command, exitCode, output }, maxChars - Math.min(other.length, Math.floor(maxChars / 2))).trimEnd();
  return [fit(stdout, stderr), fit(stderr, stdout)].filter((text) => text !== "").join("\n");
};

export interface RunCheck {
  readonly command: string;
  readonly folder: string;
  readonly timeoutMs: number;
}

export interface Run {
  /** Only exit code 0, with no program missing. */
  readonly isPass: boolean;
  readonly isSilent: boolean;
  readonly mark: () => string;
  /** How it ended and what it printed, in at most `maxChars`. `mask` sees the output before it is cut. */
  readonly account: (maxChars: number, mask?: (output: string) => string) => Failure;
}

export const runCheck = ({ command, folder, timeoutMs }: RunCheck): Effect.Effect<Run, ShellError, Shell> =>
  Effect.gen(function* () {
    const whole = yield* (yield* Shell).run({ argv: argvOf(command), cwd: folder, timeoutMs });
    const result = { ...whole, stdout: stemmed(whole.stdout), stderr: stemmed(whole.stderr) };
    const { end, stdout, stderr } = result;
    // Inside `$(…)` or after `!`, a missing program does not give the check its own exit code.
    const isMissing = NOT_FOUND.test(stderr) || (end.kind === "exited" && end.code === NOT_FOUND_CODE);
    const cause = isMissing ? " (a program was not found)" : "";
    const ending = endingOf(end, timeoutMs) + cause;
    return {
      isPass: isSuccess(result) && !isMissing,
      isSilent: `${stdout}${stderr}`.trim() === "",
      // A project may live in a temporary folder, and its own paths are no noise.
      mark: () => markOf(`${command} ${ending}\n${stdout}\n${stderr}`.replaceAll(`${folder}/`, "./")),
      account: (maxChars, mask = (output) => output) => ({
        command,
        ending,
        isMissing,
        output: outputOf(command, { end, stdout: mask(stdout), stderr: mask(stderr) }, maxChars),
      }),
    };
  });
