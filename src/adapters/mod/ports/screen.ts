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

/** More lines than a file has. It marks a Read as ours, so that the agent's own reads meet no hook of ours. */
export const SCREEN_LIMIT = 999_999_937;

/** The same for a Read, which names the real path. */
export const serveScreenRead = (filePath: string) => {
  const content = serving.get(filePath);
  serving.delete(filePath);
  if (content === undefined) return { deny: "trimtab did not raise this read" };
  const lines = content.split("\n").length;
  return {
    result: { type: "text", file: { filePath, content, numLines: lines, startLine: 1, totalLines: lines } },
  } as const;
};

const PassedRead = v.object({ result: v.object({ file: v.object({ content: v.string() }) }) });
const Passed = v.object({ text: v.optional(v.string(), ""), result: v.object({ stdout: v.string() }) });

// "if":"Bash(terraform output:*)" gives `terraform output`
const CONDITION = /"if":"Bash\(([^*:)"]*)/g;

// The host keeps a copy of any long result: Full output saved to: /…/tool-results/toolu_plugin_0a1b.txt
const HOST_COPY = /^<persisted-output>\n.*? (\/.*\/tool-results\/toolu_plugin_\w+\.txt)\n/;

const refuse = (message: string) => new HostError({ message });

/** Raises `call`, and serves it `text`, which `key` finds. */
const raise = <Shape extends v.GenericSchema>(
  host: HostCalls,
  call: Parameters<HostCalls["tool"]["call"]>[0],
  [key, text]: readonly [string, string],
  shape: Shape,
) =>
  Effect.gen(function* () {
    const { isAbove, isBeneath } = yield* findNeighbours(host, call.tool);
    if (isAbove || isBeneath) return yield* refuse(`another plugin may rewrite ${call.tool} results`);
    serving.set(key, text);
    const answer = yield* Effect.either(attempt(() => host.tool.call(call)));
    const isServed = !serving.delete(key);
    const passed = v.safeParse(shape, yield* answer);
    return isServed && passed.success ? passed.output : yield* refuse("the call that shows it to them was refused");
  });

const orUnsent = failOpen("text that the user's hooks have not seen is not sent", Effect.succeed(undefined));

export const screenOf = (host: HostCalls): Screen["Type"] => ({
  pass: (output, command) =>
    Effect.gen(function* () {
      const { hooks } = (yield* attempt(host.settings.read)) as { hooks?: { PostToolUse?: unknown } };
      const conditions = [...JSON.stringify(hooks?.PostToolUse ?? []).matchAll(CONDITION)];
      if (conditions.some(([, start = ""]) => command.includes(start.trim())))
        return yield* refuse("a PostToolUse hook is set for this command alone");

      const inert = `true trimtab-screen ${crypto.randomUUID()}`;
      const { text, result } = yield* raise(host, { tool: "Bash", command: inert }, [inert, output], Passed);
      const copy = HOST_COPY.exec(text)?.[1];
      if (copy) yield* Effect.ignore(attempt(() => host.fs.remove(copy)));
      return result.stdout;
    }).pipe(orUnsent),
  passFile: (text, path) =>
    raise(host, { tool: "Read", file_path: path, limit: SCREEN_LIMIT }, [path, text], PassedRead).pipe(
      Effect.map(({ result }) => result.file.content),
      orUnsent,
    ),
});
