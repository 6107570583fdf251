import { jsonOfLine } from "../domain/json-line.ts";
import { thinlyNumberedOf } from "./numbered.ts";

// A string, which stays as it is, or the white space between two tokens.
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

/** The text is never parsed and printed again, which would round long numbers and drop repeated keys. */
const denseJsonOf = (text: string): string =>
  /^\s*[[{]/.test(text) && jsonOfLine(text) !== undefined ? text.replace(STRING_OR_SPACE, "$1") : text;

/** A result as `max` shows it. What a command prints of a file keeps its white space, so that edits still match. */
export const denseOf = (tool: string, text: string, isFileText: boolean): string => {
  if (tool === "Read") return thinlyNumberedOf(text);
  return isFileText ? text : denseJsonOf(text);
};
