import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Where a path's links lead, even to a file that is not there. Writing or removing by the link would replace the link. */
export const linkEndOf = (path: string, followed = 0): Effect.Effect<string, never, Shell> =>
  Effect.flatMap(Shell, (shell) => shell.run({ argv: ["readlink", path], timeoutMs: 10_000 })).pipe(
    Effect.filterOrFail((result) => isSuccess(result) && followed < MAX_LINKS),
    Effect.map(({ stdout }) => stdout.slice(0, -1)),
    Effect.flatMap((to) => linkEndOf(to.startsWith("/") ? to : path.replace(/[^/]*$/, "") + to, followed + 1)),
    Effect.orElseSucceed(() => path),
  );
