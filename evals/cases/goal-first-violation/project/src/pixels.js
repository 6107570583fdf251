export const pixelsOf = (length) => parseInt(length);
