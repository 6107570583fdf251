import * as Layer from "effect/Layer";
import { Shell } from "../../ports/shell.ts";
import { runChild } from "./child.ts";

/** A shell whose children start from `baseEnv`. */
export const make = (baseEnv: NodeJS.ProcessEnv): Shell["Type"] => ({
  run: (request) => runChild({ ...request, env: { ...baseEnv, ...request.env } }),
});

export const layer: Layer.Layer<Shell> = Layer.sync(Shell, () => make(process.env));
