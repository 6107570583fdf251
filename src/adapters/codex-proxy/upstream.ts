import * as Either from "effect/Either";
import * as v from "valibot";
import { decodedOf } from "../../core/domain/decode.ts";
import type { CodexArguments } from "./arguments.ts";

const Provider = v.object({ base_url: v.nullish(v.string()), aws: v.nullish(v.unknown()) });
const Config = v.object({
  model_provider: v.nullish(v.string()),
  model_providers: v.nullish(v.record(v.string(), Provider)),
  openai_base_url: v.nullish(v.string()),
  chatgpt_base_url: v.nullish(v.string()),
});
type Config = v.InferOutput<typeof Config>;

/** One source of configuration, under Codex's name for its kind, such as `system`, `user` or `sessionFlags`. */
export interface Layer {
  readonly kind: string;
  readonly config: unknown;
}

export interface Configuration {
  /** The one that wins comes first. */
  readonly layers: ReadonlyArray<Layer>;
  /** The file that `--profile` names. */
  readonly profile?: unknown;
  /** What an administrator requires. */
  readonly required?: {
    readonly provider?: string | undefined;
    readonly definedProviders?: ReadonlyArray<string> | undefined;
    readonly limitsNetwork?: boolean | undefined;
  };
}

/** The model provider that a session uses. */
export interface Provider {
  /** Absent, the kind of login decides. */
  readonly baseUrl: string | undefined;
  readonly chatgptBaseUrl: string | undefined;
  /** The `-c` override that points it at another URL. */
  readonly overrideOf: (url: string) => string;
}

/** These stand above the command line. */
const isManaged = ({ kind }: Layer): boolean => kind.startsWith("legacyManaged");

/** A project's own file cannot choose a provider. A profile lies on top of the user's file. */
const configsOf = ({ layers, profile }: Configuration, args: CodexArguments): ReadonlyArray<Config | undefined> => {
  const above = layers.filter((layer) => isManaged(layer) || layer.kind === "sessionFlags");
  const below = layers.filter((layer) => !above.includes(layer) && layer.kind !== "project");
  const own = args.ignoresUserConfig ? below.filter(({ kind }) => kind !== "user") : [{ config: profile }, ...below];
  return [...above, ...own].map(({ config }) => decodedOf(Config, config ?? {}));
};

const baseUrlIn = (config: Config | undefined, id: string): string | undefined =>
  (id === "openai" ? config?.openai_base_url : config?.model_providers?.[id]?.base_url) ?? undefined;

const overrideFor = (id: string, url: string): string => {
  const value = JSON.stringify(url);
  if (id === "openai") return `openai_base_url=${value}`;
  // Codex splits a key at every dot, quoted or not.
  return id.includes(".")
    ? `model_providers={${JSON.stringify(id)}={base_url=${value}}}`
    : `model_providers.${id}.base_url=${value}`;
};

const isHttp = (url: string): boolean => /^https?:\/\/[^?#]+$/i.test(url) && URL.canParse(url);

/** The provider that Codex will use, or why a proxy cannot stand before it. No reason repeats a URL: it may hold a key. */
export const providerOf = (configuration: Configuration, args: CodexArguments): Either.Either<Provider, string> => {
  const { layers, required = {} } = configuration;
  const configs = configsOf(configuration, args);
  if (configs.includes(undefined)) return Either.left("its configuration has a shape that trimtab does not know");
  const first = <A>(read: (config: Config | undefined) => A | null | undefined): A | undefined =>
    configs.map(read).find((value) => value !== undefined && value !== null) ?? undefined;
  const id = required.provider ?? first((config) => config?.model_provider) ?? "openai";
  const isPinned = layers.some((layer) => isManaged(layer) && baseUrlIn(decodedOf(Config, layer.config), id));
  if (isPinned || required.definedProviders?.includes(id) || required.limitsNetwork) {
    return Either.left("an administrator fixes where its requests go");
  }
  const isDefined = first((config) => config?.model_providers?.[id]) !== undefined;
  const isBuiltIn = /^(?:ollama|lmstudio|amazon-bedrock.*)$/.test(id);
  if (id !== "openai" && (isBuiltIn || !isDefined))
    return Either.left(`the provider ${id} cannot be pointed at a proxy`);
  if (first((config) => config?.model_providers?.[id]?.aws)) return Either.left(`requests to ${id} are signed`);
  const baseUrl = first((config) => baseUrlIn(config, id)) || undefined;
  if (baseUrl !== undefined && !isHttp(baseUrl))
    return Either.left(`the base URL of ${id} is not a plain http or https URL`);
  return Either.right({
    baseUrl,
    chatgptBaseUrl: first((config) => config?.chatgpt_base_url),
    overrideOf: (url) => overrideFor(id, url),
  });
};

/** Where a ChatGPT workspace keeps its traffic, as for data residency. */
export interface Routing {
  readonly chatgptAccountId: string;
  readonly backendOrigin: string;
  readonly accountRoutingOverride: string;
}

export type Login = { readonly kind: "key" } | { readonly kind: "chatgpt"; readonly routing?: Routing | undefined };

export interface Upstream {
  readonly url: URL;
  /** What Codex adds for this upstream, and leaves out for a proxy. */
  readonly headers: Readonly<Record<string, string>>;
}

const API_URL = "https://api.openai.com/v1";
const CHATGPT_URL = "https://chatgpt.com/backend-api/codex";

const originOf = (url: string): string | undefined => (URL.canParse(url) ? new URL(url).origin : undefined);

/** Where Codex would have sent a request. A workspace's routing moves ChatGPT's own backend, and no other. */
export const upstreamOf = ({ baseUrl, chatgptBaseUrl = CHATGPT_URL }: Provider, login: Login): Upstream => {
  const url = new URL(baseUrl ?? (login.kind === "chatgpt" ? CHATGPT_URL : API_URL));
  const routing = login.kind === "chatgpt" ? login.routing : undefined;
  if (routing === undefined || !/\/backend-api\/codex\/?$/.test(url.pathname)) return { url, headers: {} };
  const { backendOrigin, accountRoutingOverride: region } = routing;
  if (![CHATGPT_URL, chatgptBaseUrl, backendOrigin].map(originOf).includes(url.origin)) return { url, headers: {} };
  const headers: Upstream["headers"] =
    region === "NO_CONSTRAINT" ? {} : { "x-openai-account-routing-override": region };
  return { url: new URL(url.pathname, backendOrigin), headers };
};
