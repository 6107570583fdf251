import type { On, PluginOptions } from "claude-code";
import { readConfiguration } from "./configuration.ts";
import { adviseFeature } from "./features/advise.ts";
import { briefFeature } from "./features/brief.ts";
import { compressFeature } from "./features/compress.ts";
import { goalFeature } from "./features/goal.ts";
import { handoffFeature } from "./features/handoff.ts";
import { leanFeature } from "./features/lean.ts";
import { ledgerFeature } from "./features/ledger.ts";
import { memoryFeature } from "./features/memory.ts";
import { pinsFeature } from "./features/pins.ts";
import { pruneFeature } from "./features/prune.ts";
import { rulesFeature } from "./features/rules.ts";
import { statusFeature } from "./features/status.ts";
import { dispatcherOf } from "./hooks/dispatch.ts";
import { ownEvents } from "./hooks/owners.ts";
import { switchedOff } from "./switches.ts";

/** Outermost first. The ledger is inside the goal, so that it has counted a request when the goal weighs its cost. */
const FEATURES = [
  leanFeature,
  pinsFeature,
  handoffFeature,
  goalFeature,
  ledgerFeature,
  compressFeature,
  pruneFeature,
  adviseFeature,
  briefFeature,
  rulesFeature,
];

export function register(on: On, options: PluginOptions): void {
  const dispatcher = dispatcherOf(async (host) => {
    const configuration = await readConfiguration(host, options);
    const { settings } = configuration;
    if (configuration.isOff) switchedOff.add("lean");
    const listed = FEATURES.map((featureOf) => featureOf(settings));
    return { settings, features: [statusFeature(listed, configuration), memoryFeature(settings), ...listed] };
  });
  ownEvents(on, dispatcher);
}
