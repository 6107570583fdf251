import * as v from "valibot";
import { Texts } from "../domain/decode.ts";

/** The tool as either host offers it. Every character here is in every thread's first request. */
export const ADVISE_TOOL = {
  name: "advise",
  description: "Ask a stronger model when stuck or before a risky change. It sees the task and recent tool results.",
  inputSchema: {
    type: "object",
    properties: {
      question: { type: "string" },
      files: { type: "array", items: { type: "string" }, description: "Code it must see: path or path:10-80" },
    },
    required: ["question"],
  },
};

export const AdviseInput = v.object({
  question: v.string(),
  files: v.nullish(
    v.union([
      Texts,
      v.pipe(
        v.string(),
        v.transform((name) => [name]),
      ),
    ]),
  ),
});
export type AdviseInput = v.InferOutput<typeof AdviseInput>;

export const BAD_INPUT = "No advice: `question` must be a text, and `files` a list of paths.";
