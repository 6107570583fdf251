import * as v from "valibot";
import { Billed, repliesOf, withThread } from "./claude-shared.ts";
import { byType, type Events, type RowReader, rowOf, Text, Timestamp } from "./rows.ts";

/** In the folder that is named after a thread's transcript. */
export const MODEL_CALLS_FILE = "subagents/model-calls/calls.jsonl.record";

const Link = v.object({ uuid: v.string(), parentUuid: Text });

const ModelCallRow = v.object({
  ...Link.entries,
  timestamp: Timestamp,
  attachment: v.object({
    source: Text,
    sent: v.nullish(v.object({ model: v.string() })),
    came: v.nullish(v.object({ usage: v.nullish(Billed) })),
  }),
});

/**
 * Reads the only file that holds a thread's compaction calls and its plugins' model calls.
 * A call is a chain of rows: the first names the model and the last has the counts. Chains may interleave.
 */
export const makeModelCallReader = (): RowReader => {
  const models = new Map<string, string>();
  const follow = ({ uuid, parentUuid }: v.InferOutput<typeof Link>): Events => {
    const model = models.get(parentUuid ?? "");
    if (model !== undefined) models.set(uuid, model);
    return [];
  };
  const link = rowOf(Link, follow);
  const attachment = rowOf(ModelCallRow, (row): Events => {
    const { source, sent, came } = row.attachment;
    follow(row);
    if (sent) models.set(row.uuid, sent.model);
    const model = models.get(row.uuid) ?? "unknown";
    const purpose = source === "compact" ? "compaction" : "side-call";
    return came?.usage ? repliesOf({ id: row.uuid, at: row.timestamp, model, purpose }, came.usage) : [];
  });
  return withThread(byType({ attachment, user: link, assistant: link, system: link }, []));
};
