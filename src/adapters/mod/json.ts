import * as Either from "effect/Either";
import * as Predicate from "effect/Predicate";
import stripJsonComments from "strip-json-comments";
import { jsonOfLine } from "../../core/domain/json-line.ts";

/** Reads a JSON object as people save one. The CLI's reader also names a fault's line, at ten times the size. */
export const parseJsonObject = (saved: string): Either.Either<Record<string, unknown>, string> => {
  const value = jsonOfLine(stripJsonComments(saved, { trailingCommas: true }).trim() || "{}");
  return Predicate.isRecord(value)
    ? Either.right(value)
    : Either.left("it is not one valid JSON object (`trimtab doctor` names the line)");
};
