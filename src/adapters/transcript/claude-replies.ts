/** What an assistant row says of the reply that it is a block of. */
export interface ReplyRow {
  readonly id: string;
  readonly requestId: string | undefined;
  readonly at: number;
  /** Total input. Some gateways give 0 until the last block. */
  readonly input: number;
  /** The row was written before the reply had ended. */
  readonly isOpen: boolean;
}

export interface ReplyNames {
  /** The same for all the rows of one reply, in a fork's copy too, and for no other reply. */
  readonly nameOf: (row: ReplyRow) => string;
  readonly hear: (what: "prompts" | "results") => void;
}

/**
 * A gateway may give many replies one `message.id`, so a row continues the last reply of its id only when nothing shows
 * that a new request was made. Results alone do not: the host logs them between the blocks of one reply.
 */
export const makeReplyNames = (): ReplyNames => {
  const heard = { prompts: 0, results: 0 };
  const latest = new Map<string, ReplyRow & typeof heard & { readonly name: string }>();

  const continuedBy = (row: ReplyRow): string | undefined => {
    const last = latest.get(row.id);
    if (last === undefined || last.requestId !== row.requestId || last.prompts !== heard.prompts) return undefined;
    // A tool that the server runs adds to the input while the reply is under way.
    const isUnderWay = last.results === heard.results && last.isOpen;
    return last.input === row.input || last.input === 0 || isUnderWay ? last.name : undefined;
  };

  return {
    nameOf: (row) => {
      const name = continuedBy(row) ?? `${row.id} ${row.input} ${row.requestId ?? row.at}`;
      latest.set(row.id, { ...row, ...heard, name });
      return name;
    },
    hear: (what) => void heard[what]++,
  };
};

// 1.0.128    2.0.76    2.1.9    2.1.52
const WITH_PLACEHOLDERS = /^(?:[01]\.|2\.0\.|2\.1\.(?:[1-4]?\d|5[0-2])\b)/;

/** Until 2.1.52 Claude Code logged the output count of a reply's first event, such as 1, and never the final one. */
export const logsPlaceholders = (version: string | null | undefined): boolean => WITH_PLACEHOLDERS.test(version ?? "");
