import type { On } from "claude-code";
import { SCREEN_LIMIT, serveScreenCall, serveScreenRead } from "../ports/screen.ts";

/** Serves the calls that the Screen port raises, once the user's hooks have let them by. */
export function ownScreenCalls(on: On): void {
  on(
    "tool.run",
    { tool: "Bash", command: /^true trimtab-screen / },
    (_$, e, next) => serveScreenCall(e.command) ?? next(e),
  );
  on("tool.run", { tool: "Read", limit: SCREEN_LIMIT }, (_$, e) => serveScreenRead(e.file_path));
  // For a plugin's call the host turns a hook's "ask" into a yes.
  on("tool.check", { tool: "Read", input: { limit: SCREEN_LIMIT } }, async (_$, e, next) => {
    const verdict = await next(e);
    return verdict.decision === "allow" ? verdict : { decision: "deny" };
  });
}
