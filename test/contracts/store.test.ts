import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as NodeStore from "../../src/adapters/node/store.ts";
import { memoryStore } from "../support/fakes.ts";
import { useBridge } from "./bridge.ts";

const bridge = useBridge();
const onDisk = {
  node: () => NodeStore.make(join(bridge.world().home, "état privé")),
  plugin: () => bridge.portOf("store"),
};

describe.each(Object.entries({ ...onDisk, fake: memoryStore }))("the %s store", (_, open) => {
  it.live("gives back what was put last, whole", () =>
    Effect.gen(function* () {
      const store = open();
      const text = "\uFEFFé 日本語\r\n\0 end";
      yield* store.put("a/b/c.txt", "first");
      yield* store.put("a/b/c.txt", text);
      expect(yield* store.get("a/b/c.txt")).toBe(text);
    }),
  );

  it.live("takes a missing file or folder for an empty one", () =>
    Effect.gen(function* () {
      const store = open();
      expect(yield* store.get("none/x")).toBeUndefined();
      expect(yield* store.list("none")).toEqual([]);
      expect(yield* store.move("none/x", "none/y")).toBe(false);
      yield* store.remove("none/x");
    }),
  );

  it.live("lists a folder by name, with sizes in bytes", () =>
    Effect.gen(function* () {
      const store = open();
      for (const key of ["l/b", "l/a", "l/c/d"]) yield* store.put(key, "é");
      expect(yield* store.list("l")).toMatchObject([
        { name: "a", isFolder: false, bytes: 2 },
        { name: "b", isFolder: false },
        { name: "c", isFolder: true },
      ]);
    }),
  );

  it.live("moves a file once, into a new folder too, and removes it", () =>
    Effect.gen(function* () {
      const store = open();
      yield* store.put("m/from", "text");
      expect([yield* store.move("m/from", "n/to"), yield* store.move("m/from", "n/to")]).toEqual([true, false]);
      expect([yield* store.get("m/from"), yield* store.get("n/to")]).toEqual([undefined, "text"]);
      yield* store.remove("n/to");
      expect(yield* store.get("n/to")).toBeUndefined();
    }),
  );
});

describe.each(Object.entries(onDisk))("the %s store, on disk", (_, open) => {
  it.live("is private, and leaves no draft behind", () =>
    Effect.gen(function* () {
      const store = open();
      yield* store.put("p/file", "text");
      for (const key of [".", "p", "p/file"]) expect(statSync(yield* store.pathOf(key)).mode & 0o077).toBe(0);
      expect(readdirSync(yield* store.pathOf("p"))).toEqual(["file"]);
    }),
  );

  it.live("names the path that it cannot write", () =>
    Effect.gen(function* () {
      const store = open();
      yield* store.put("in-the-way", "a file");
      const error: any = yield* Effect.flip(store.put("in-the-way/x", "text"));
      expect(error.message).toContain(`cannot write ${yield* store.pathOf("in-the-way/x")}`);
    }),
  );
});
