import { onTestFinished } from "vitest";
import type { StageOptions } from "../../src/adapters/scripted/launcher.ts";
import { openWorld } from "./open-world.ts";

export type { ClaudeOptions, World } from "./open-world.ts";

/** A world that lasts for the current test. */
export const makeWorld = async (options: Partial<StageOptions> = {}) => {
  const world = await openWorld(options);
  onTestFinished(world.close);
  return world;
};
