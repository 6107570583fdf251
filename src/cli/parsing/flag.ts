import * as Options from "@effect/cli/Options";
import * as Option from "effect/Option";

/** A flag of a command. Its name is its key in the command's `flags`, in kebab-case. */
export interface Flag<A> {
  readonly description: string;
  /** What its value is called in the help. A switch takes none. */
  readonly placeholder?: string;
  readonly isRepeated?: true;
  readonly short?: string;
  readonly optionOf: (name: string) => Options.Options<A>;
}

const optional = <A>(option: Options.Options<A>): Options.Options<A | undefined> =>
  Options.map(Options.optional(option), Option.getOrUndefined);

export const toggle = (description: string): Flag<boolean> => ({ description, optionOf: Options.boolean });

export const text = (placeholder: string, description: string): Flag<string | undefined> => ({
  description,
  placeholder,
  optionOf: (name) => optional(Options.text(name)),
});

/** @effect/cli drops a repeated flag's empty values, so each value is handed to it behind this mark. */
export const VALUE_MARK = ":";

const repeated =
  (read: (value: string) => string | ReadonlyArray<string>) =>
  (placeholder: string, description: string): Flag<ReadonlyArray<string>> => ({
    description,
    placeholder,
    isRepeated: true,
    optionOf: (name) =>
      Options.map(Options.repeated(Options.text(name)), (values) =>
        values.flatMap((value) => read(value.slice(VALUE_MARK.length))),
      ),
  });

/** An empty value counts as none. */
export const texts = repeated((value) => value.trim() || []);

/** For a flag whose empty value means something, such as a check whose variable was not set. */
export const exactTexts = repeated((value) => value);

/** A value that `parse` reads. When that gives `undefined`, the error says that the flag takes `accepts`. */
export const parsed = <A>(
  placeholder: string,
  description: string,
  accepts: string,
  parse: (value: string) => A | undefined,
): Flag<A | undefined> => ({
  description,
  placeholder,
  optionOf: (name) =>
    optional(
      Options.filterMap(Options.text(name), (value) => Option.fromNullable(parse(value)), `--${name} takes ${accepts}`),
    ),
});

export const choice = <const A extends string>(choices: ReadonlyArray<A>, description: string): Flag<A | undefined> =>
  parsed(choices.join("|"), description, choices.join(", "), (value) => choices.find((it) => it === value));

export const count = (
  placeholder: string,
  [min, max]: readonly [number, number],
  description: string,
): Flag<number | undefined> =>
  parsed(placeholder, description, `a whole number from ${min} to ${max}`, (value) =>
    /^-?\d+$/.test(value) && Number(value) >= min && Number(value) <= max ? Number(value) : undefined,
  );

export const amount = (placeholder: string, description: string): Flag<number | undefined> =>
  parsed(placeholder, description, "a number above 0, such as 2.50", (value) =>
    /^\d*\.?\d+$/.test(value) && Number(value) > 0 ? Number(value) : undefined,
  );

export const withShort = <A>(short: string, flag: Flag<A>): Flag<A> => ({ ...flag, short });

export const json: Flag<boolean> = toggle("Print one JSON object.");
