import { greetingOf } from "./greeting.js";

/** The relay's login. These keys are the relay's own, and it refuses any others. */
export const relayLoginOf = (env) => ({ userName: env.RELAY_USER, host: env.RELAY_HOST });

export const welcomeMailOf = (member, env) => ({ login: relayLoginOf(env), body: greetingOf(member) });
