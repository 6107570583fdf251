import { SETTINGS } from "../settings.ts";
import type { ProjectRight, Setting } from "./setting.ts";

const shapeOf = ({ type, choices, range, separator, project }: Setting<unknown>): object => {
  if (typeof project === "object") return { const: project.only };
  if (type === "list") return { type: separator ? ["array", "string"] : "array", items: { type: "string" } };
  return range ? { type: "integer", minimum: range[0], maximum: range[1] } : { type, enum: choices };
};

/** What a project may do, in the words of the reference page. */
export const rightTextOf = (right: ProjectRight): string =>
  typeof right === "object"
    ? `only \`${right.only}\``
    : { never: "no", replaces: "yes", "unless-off": "unless you set it off", adds: "adds to it" }[right];

/** The JSON Schema of a project's file, for editors. It holds only what a project may set. */
export const PROJECT_SCHEMA = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "trimtab's project file",
  type: "object",
  allowComments: true,
  allowTrailingCommas: true,
  additionalProperties: false,
  properties: {
    $schema: { type: "string" },
    ...Object.fromEntries(
      [...SETTINGS]
        .filter(([, { project }]) => project !== "never")
        .map(([name, setting]) => [name, { description: setting.description, ...shapeOf(setting) }]),
    ),
  },
};
