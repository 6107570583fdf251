export const orElse = (value, fallback) => value ?? fallback;
