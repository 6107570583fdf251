import * as Schema from "@effect/schema/Schema";
import { NAME_PATTERN } from "../../../core/eval/plan.ts";

export const optional = <S extends Schema.Schema.Any>(schema: S, description: string) =>
  Schema.optionalWith(schema, { exact: true }).annotations({ description });

export const Text = Schema.String.pipe(Schema.pattern(/\S/, { message: () => "must be text that is not empty" }));
export const Texts = Schema.Array(Text);

export const Name = Schema.String.pipe(
  Schema.filter((name) => NAME_PATTERN.test(name), {
    message: () => "must be up to 64 letters, digits, dots, dashes and underscores",
    jsonSchema: { maxLength: 64 },
  }),
);

export const whole = (min: number, max: number) =>
  Schema.Number.pipe(
    Schema.filter((value) => Number.isInteger(value) && value >= min && value <= max, {
      message: () => `must be a whole number from ${min} to ${max}`,
      jsonSchema: { type: "integer", minimum: min, maximum: max },
    }),
  );

export const isInside = (path: string): boolean => /^[^/]/.test(path) && !path.split("/").includes("..");

export const RelativePath = Schema.String.pipe(
  Schema.filter(isInside, { message: () => "must be a relative path with no ..", jsonSchema: { minLength: 1 } }),
);

const problemOfPattern = (source: string): string | undefined => {
  try {
    return void new RegExp(source);
  } catch (error) {
    return (error as Error).message;
  }
};

export const Pattern = Schema.String.pipe(Schema.filter(problemOfPattern, { jsonSchema: { format: "regex" } }));

export const TextByName = Schema.Record({ key: Schema.String, value: Schema.String });
