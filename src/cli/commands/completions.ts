import * as Command from "@effect/cli/Command";
import * as Effect from "effect/Effect";
import { name } from "../../../package.json";
import { type CliCommand, defineCommand } from "../command.ts";
import { badInput, EXIT_CODES } from "../failure.ts";
import { print } from "../output.ts";

const WRITERS = new Map(
  Object.entries({
    bash: Command.getBashCompletions,
    zsh: Command.getZshCompletions,
    fish: Command.getFishCompletions,
  }),
);

/** It is handed the other commands, since the catalogue that lists them lists this one too. */
export const completionsOf = (loadCommands: () => Promise<ReadonlyArray<CliCommand>>): CliCommand =>
  defineCommand({
    name: "completions",
    summary: "Print a completion script for bash, zsh or fish.",
    operands: "bash|zsh|fish",
    examples: [
      "source <(trimtab completions bash)",
      "trimtab completions fish > ~/.config/fish/completions/trimtab.fish",
    ],
    flags: {},
    run: (_, operands) =>
      Effect.gen(function* () {
        const write = WRITERS.get(operands.join(" "));
        const [first, ...rest] = (yield* Effect.promise(loadCommands)).map(({ commandOf }) => commandOf([]));
        if (write === undefined || first === undefined) return yield* badInput("name one shell: bash, zsh or fish");
        const lines = yield* write(Command.withSubcommands(Command.make(name), [first, ...rest]), name);
        yield* print(lines.join("\n"));
        return EXIT_CODES.done;
      }),
  });
