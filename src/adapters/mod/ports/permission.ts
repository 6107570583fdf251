import * as Effect from "effect/Effect";
import { type Permission, PermissionError } from "../../../ports/permission.ts";
import { attempt, type HostCalls } from "../host.ts";

export const permissionOf = (host: HostCalls): Permission["Type"] => ({
  verdict: (action) =>
    attempt(() =>
      host.tool.check(
        action.kind === "run"
          ? { tool: "Bash", input: { command: action.command } }
          : { tool: "Read", input: { file_path: action.path } },
      ),
    ).pipe(
      Effect.mapBoth({
        onSuccess: ({ decision, reason }) => ({ decision, reason }),
        onFailure: ({ message }) => new PermissionError({ message: `cannot read the permission rules: ${message}` }),
      }),
    ),
});
