import { expect, it } from "vitest";
import { makeWorld } from "../support/world.ts";

it("shows both starts, both goals and both long threads side by side, and says that the model is scripted", async () => {
  const world = await makeWorld();
  const { code, stdout } = await world.trimtab(["demo"]);
  expect(stdout).toContain("The model is scripted");
  expect(Number(/first request.* ([\d.]+) of stock/.exec(stdout)?.[1])).toBeLessThanOrEqual(0.42);
  expect(stdout).toMatch(/decided by +a model +running it\n.*work +never +once\n.*as +met +met\n.* FAILS +passes\n/);
  expect(Number(/after \d+ reads.* ([\d.]+) of stock/.exec(stdout)?.[1])).toBeLessThan(0.6);
  expect(Number(/cost, cache included.* ([\d.]+) of stock/.exec(stdout)?.[1])).toBeLessThan(0.9);
  expect(code).toBe(0);
  expect(world.requests).toEqual([]);
});
