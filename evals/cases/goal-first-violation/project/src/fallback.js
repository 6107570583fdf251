export const orElse = (value, fallback) => (value == null ? fallback : value);
