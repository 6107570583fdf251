import { tmpdir } from "node:os";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Order from "effect/Order";
import * as Schema from "effect/Schema";
import { costOf } from "../../core/domain/prices.ts";
import { NO_USAGE } from "../../core/domain/usage.ts";
import { runChild } from "../node/child.ts";

const Entry = Schema.Struct({
  slug: Schema.String,
  visibility: Schema.optional(Schema.String),
  supported_in_api: Schema.optional(Schema.Boolean),
  /** Names the successor of a model that is on its way out. */
  upgrade: Schema.optional(Schema.Unknown),
  /** The lowest is Codex's own default. */
  priority: Schema.Number,
});
/** The models that this Codex offers its login today, each with all its other fields. */
export type Catalogue = ReadonlyArray<typeof Entry.Type>;
const decode = Schema.decodeUnknown(Schema.parseJson(Schema.Struct({ models: Schema.Array(Entry) })), {
  onExcessProperty: "preserve",
});

/** Codex may refresh its list from the provider first. */
const TIMEOUT_MS = 20_000;

export interface Choice {
  /** The cheapest by list price. With no price known it is the default. */
  readonly small: string;
  readonly usual: string;
}

const listPriceOf = (model: string): number => {
  const cost = costOf(model, { ...NO_USAGE, fresh: 3_000, output: 300 });
  return cost === "unpriced" ? Number.POSITIVE_INFINITY : cost;
};

export const choiceOf = (entries: Catalogue): Choice | undefined => {
  const offered = entries
    .filter((it) => it.visibility === "list" && it.supported_in_api !== false && !it.upgrade)
    .sort((a, b) => a.priority - b.priority)
    .map(({ slug }) => slug);
  if (!Arr.isNonEmptyArray(offered)) return undefined;
  return { small: Arr.headNonEmpty(Arr.sortWith(offered, listPriceOf, Order.number)), usual: offered[0] };
};

/** Some tools come with a model's entry, and no setting turns them off. They are three quarters of a side call. */
const NO_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

/** The text of a catalogue that holds this model alone, with no tools. */
export const toollessCatalogueOf = (entries: Catalogue, model: string | undefined): string | undefined => {
  const entry = entries.find(({ slug }) => slug === model);
  return entry && JSON.stringify({ models: [{ ...entry, ...NO_TOOLS }] });
};

/** Empty when Codex does not list its models. */
export const readCatalogue = (env: NodeJS.ProcessEnv): Effect.Effect<Catalogue> =>
  runChild({ argv: ["codex", "debug", "models"], cwd: tmpdir(), env, timeoutMs: TIMEOUT_MS }).pipe(
    Effect.flatMap(({ stdout }) => decode(stdout)),
    Effect.match({ onSuccess: ({ models }) => models, onFailure: () => [] }),
  );
