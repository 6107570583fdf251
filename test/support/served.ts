import type { Exchange } from "../../src/adapters/scripted/script.ts";
import { addUsage, countsOf, NO_USAGE } from "../../src/core/domain/usage.ts";
import type { World } from "./open-world.ts";

/** What the scripted model billed for these requests, in the fields of a report. */
export const servedTo = (requests: ReadonlyArray<Exchange>) => {
  const usages = requests.flatMap(({ usage }) => usage ?? []);
  return { calls: usages.length, ...countsOf(usages.reduce(addUsage, NO_USAGE)) };
};

export const reportIn = async (world: World, ...args: string[]) =>
  JSON.parse((await world.trimtab([...args, "--json"])).stdout);

export const named = (list: Array<{ name: string }>, name: string): any => list.find((it) => it.name === name);
