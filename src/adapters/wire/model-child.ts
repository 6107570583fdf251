import * as Effect from "effect/Effect";
import { ModelError, type ModelRequest } from "../../ports/model.ts";
import type { ShellResult } from "../../ports/shell.ts";
import { type ChildRequest, runChild } from "../node/child.ts";
import { timeoutOf } from "./model-outcome.ts";

/** A CLI checks no schema, so the model is told of it in words. */
export const systemOf = ({ system, schema }: ModelRequest): string =>
  schema === undefined ? system : `${system}\n\nReply with JSON alone, to this schema: ${JSON.stringify(schema)}`;

/** Runs an agent's CLI for one side call. Not starting and not finishing are errors; any exit is a result. */
export const runModelChild = (model: string, child: ChildRequest): Effect.Effect<ShellResult, ModelError> =>
  runChild(child).pipe(
    Effect.mapError(({ message }) => new ModelError({ reason: "provider", message, model })),
    Effect.filterOrFail(
      ({ end }) => end.kind !== "timed-out",
      () => timeoutOf(model, child.timeoutMs),
    ),
  );

/** The error for a CLI that ended without reporting on its turn. */
export const crashOf = (program: string, model: string, { stderr }: ShellResult): ModelError =>
  new ModelError({
    reason: "provider",
    model,
    message: `${program} ended with no reply: ${stderr.trim().slice(-300) || "it gave no reason"}`,
  });
