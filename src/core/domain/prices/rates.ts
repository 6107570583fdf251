/** US dollars per million tokens. A cache rate that is absent is the input rate: no discount is assumed. */
export interface Rates {
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number | undefined;
  readonly cacheWrite?: number | undefined;
  /** For a write that is kept for an hour. Absent, it is the plain write rate. */
  readonly cacheWriteHour?: number | undefined;
}

export interface Price extends Rates {
  /** The rates for the whole of a request whose input is over `tokens`. */
  readonly above?: (Rates & { readonly tokens: number }) | undefined;
}

export interface PriceRow {
  /** A regular expression for the model's ids. */
  readonly ids: string;
  /** Oldest first. Each holds from its day (`YYYY-MM-DD`) until the next. */
  readonly periods: ReadonlyArray<{ readonly from?: string | undefined; readonly price: Price }>;
}
