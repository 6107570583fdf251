/** A count with thousands separators, the same in every locale. */
export const countOf = (value: number): string => value.toLocaleString("en-US");
