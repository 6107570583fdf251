import * as Effect from "effect/Effect";
import * as v from "valibot";
import { failOpen } from "../../../core/domain/fail-open.ts";
import type { Screen } from "../../../ports/screen.ts";
import { attempt, type HostCalls, HostError } from "../host.ts";
import { findNeighbours } from "../neighbours.ts";

// The host runs the user's hooks on a tool's result alone. So we raise a Bash call and serve it ourselves, with the text
// as its output. Its command does nothing if it does run, and is not the real one, which would set off a hook that acts
// on that command's success.

const serving = new Map<string, string>();

/** The answer to a call that `screenOf` has raised. Each is served once. */
export const serveScreenCall = (command: string) => {
  const stdout = serving.get(command);
  return serving.delete(command) ? { result: { stdout, stderr: "", interrupted: false } } : undefined;
};

const Passed = v.object({ text: v.optional(v.string(), ""), result: v.object({ stdout: v.string() }) });

// "if":"Bash(terraform output:*)" gives `terraform output`
const CONDITION = /"if":"Bash\(([^*:)"]*)/g;

// The host keeps a copy of any long result: Full output saved to: /…/tool-results/toolu_plugin_0a1b.txt
const HOST_COPY = /^<persisted-output>\n.*? (\/.*\/tool-results\/toolu_plugin_\w+\.txt)\n/;

export const screenOf = (host: HostCalls): Screen["Type"] => ({
  pass: (output, command) =>
    Effect.gen(function* () {
      const refuse = (message: string) => new HostError({ message });
      const { isAbove, isBeneath } = yield* findNeighbours(host, "Bash");
      if (isAbove || isBeneath) return yield* refuse("another plugin may rewrite Bash results");
      const { hooks } = (yield* attempt(host.settings.read)) as { hooks?: { PostToolUse?: unknown } };
      const conditions = [...JSON.stringify(hooks?.PostToolUse ?? []).matchAll(CONDITION)];
      if (conditions.some(([, start = ""]) => command.includes(start.trim())))
        return yield* refuse("a PostToolUse hook is set for this command alone");

      const inert = `true trimtab-screen ${crypto.randomUUID()}`;
      serving.set(inert, output);
      const answer = yield* Effect.either(attempt(() => host.tool.call({ tool: "Bash", command: inert })));
      const isServed = !serving.delete(inert);
      const passed = v.safeParse(Passed, yield* answer);
      if (!isServed || !passed.success) return yield* refuse("the call that shows it to them was refused");
      const copy = HOST_COPY.exec(passed.output.text)?.[1];
      if (copy) yield* Effect.ignore(attempt(() => host.fs.remove(copy)));
      return passed.output.result.stdout;
    }).pipe(failOpen("output that the user's hooks have not seen is not sent", Effect.succeed(undefined))),
});
