export const pixelsOf = (length) => parseInt(length, 10);
