import * as Effect from "effect/Effect";
import { badInput, EXIT_CODES } from "../failure.ts";
import { print } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import { COMPLETION_SCRIPTS } from "../parsing/completion-scripts.ts";

/** It is handed the other commands, since the catalogue that lists them lists this one too. */
export const completionsOf = (loadCommands: () => Promise<ReadonlyArray<CliCommand>>): CliCommand =>
  defineCommand({
    name: "completions",
    summary: "Print a completion script for bash, zsh or fish.",
    operands: "bash|zsh|fish",
    examples: [
      'eval "$(trimtab completions bash)"',
      "trimtab completions fish > ~/.config/fish/completions/trimtab.fish",
    ],
    flags: {},
    run: (_, operands) =>
      Effect.gen(function* () {
        const scriptOf = COMPLETION_SCRIPTS.get(operands.join(" "));
        if (scriptOf === undefined) return yield* badInput("name one shell: bash, zsh or fish");
        yield* print(scriptOf(yield* Effect.promise(loadCommands)));
        return EXIT_CODES.done;
      }),
  });
