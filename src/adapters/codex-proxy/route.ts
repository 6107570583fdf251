import type { IncomingHttpHeaders } from "node:http";
import * as Effect from "effect/Effect";
import { ProxyError } from "../proxy/relay.ts";
import { type Login, type Provider, type Upstream, upstreamOf } from "./upstream.ts";

export type Route = (headers: IncomingHttpHeaders) => Effect.Effect<Upstream, ProxyError>;

const isLoginOf = (login: Login | undefined, account: string): login is Login =>
  login?.kind === "chatgpt" && (login.routing?.chatgptAccountId ?? account) === account;

/**
 * Chooses each request's upstream. The request itself tells the kind of login, since a key in the environment wins over
 * the saved one. A person can log in during a session: then Codex is asked again. While it cannot say where ChatGPT
 * serves that workspace, nothing is sent, unless the user has named the URL themselves.
 */
export const makeRoute = (
  provider: Provider,
  saved: Login | undefined,
  readLogin: Effect.Effect<Login | undefined>,
): Route => {
  let login = saved;
  const asking = Effect.unsafeMakeSemaphore(1);
  return (headers) => {
    const account = headers["chatgpt-account-id"];
    if (typeof account !== "string") return Effect.succeed(upstreamOf(provider, { kind: "key" }));
    return Effect.gen(function* () {
      if (!isLoginOf(login, account) && provider.baseUrl === undefined) login = yield* readLogin;
      if (isLoginOf(login, account)) return upstreamOf(provider, login);
      if (provider.baseUrl !== undefined) return upstreamOf(provider, { kind: "chatgpt" });
      return yield* new ProxyError({
        message: "trimtab could not learn from Codex where this ChatGPT workspace is served",
      });
    }).pipe(asking.withPermits(1));
  };
};
