import type { IncomingHttpHeaders } from "node:http";
import * as Effect from "effect/Effect";
import { isRoutable, type Login, type Provider, type Upstream, upstreamOf } from "./upstream.ts";

export type Route = (headers: IncomingHttpHeaders) => Effect.Effect<Upstream>;

const isLoginOf = (login: Login | undefined, account: string): login is Login =>
  login?.kind === "chatgpt" && (login.routing?.chatgptAccountId ?? account) === account;

/**
 * Chooses each request's upstream. The request itself tells the kind of login, since a key in the environment wins over
 * the saved one. A person can log in during a session, so Codex is asked once about an account that is new. Where it
 * cannot learn a workspace's routing it goes without, and so do we.
 */
export const makeRoute = (
  provider: Provider,
  saved: Login | undefined,
  readLogin: Effect.Effect<Login | undefined>,
): Route => {
  const logins = new Map<string, Login>();
  const asking = Effect.unsafeMakeSemaphore(1);
  return (headers) => {
    const account = headers["chatgpt-account-id"];
    if (typeof account !== "string") return Effect.succeed(upstreamOf(provider, { kind: "key" }));
    return Effect.gen(function* () {
      const known =
        logins.get(account) ?? (isLoginOf(saved, account) || !isRoutable(provider) ? saved : yield* readLogin);
      const login: Login = isLoginOf(known, account) ? known : { kind: "chatgpt" };
      logins.set(account, login);
      return upstreamOf(provider, login);
    }).pipe(asking.withPermits(1));
  };
};
