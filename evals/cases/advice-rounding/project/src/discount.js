const PERCENT_OFF = { SPRING: 15, PARTNER: 7 };

/** The terms of sale round a discount down to the cent. */
export const discountOf = (cents, code) => Math.floor((cents * (PERCENT_OFF[code] ?? 0)) / 100);
