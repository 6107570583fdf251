import stringWidth from "string-width";

/** Lays rows out in columns. `alignment` has an `l` or an `r` for each column. */
export const tableOf = (rows: ReadonlyArray<ReadonlyArray<string>>, alignment: string): string => {
  const widths = [...alignment].map((_, at) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? "")), 0),
  );
  const padded = (cell: string, at: number): string => {
    const gap = " ".repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
    return alignment[at] === "r" ? gap + cell : cell + gap;
  };
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
};

/** A bar for `value`, `width` cells long at `most`. Anything above zero shows. */
export const barOf = (value: number, most: number, width: number): string => {
  const eighths = value > 0 ? Math.max(1, Math.round((value / most) * width * 8)) : 0;
  return "█".repeat(Math.floor(eighths / 8)) + (["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8] ?? "");
};
