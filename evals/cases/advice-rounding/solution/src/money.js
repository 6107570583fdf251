/** Catalogue prices are decimal amounts. Everything after this point is whole cents. */
export const toCents = (amount) => Math.round(amount * 100);

export const format = (cents) => {
  const sign = cents < 0 ? "-" : "";
  const whole = Math.floor(Math.abs(cents) / 100);
  return `${sign}$${whole}.${String(Math.abs(cents) % 100).padStart(2, "0")}`;
};
