import type { Exchange } from "../../src/adapters/scripted/script.ts";
import { promptOf } from "../../src/adapters/wire/messages-prompt.ts";
import { loadedToolsOf, sizesOf } from "../../src/core/measure/request.ts";

export const sizeOf = ({ body }: Exchange) => sizesOf(promptOf(body)).total;

/** A loaded tool's description, or "" when it is not loaded. */
export const descriptionOf = ({ body }: Exchange, tool: string) =>
  String(loadedToolsOf(promptOf(body)).find(({ name }) => name === tool)?.description ?? "");

/** All that a request says to the model, as plain text. */
export const wordsOf = (request: Exchange) =>
  [request.system, ...request.tools.map((tool) => descriptionOf(request, tool)), request.text].join("\n");
