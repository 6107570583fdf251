export const isNumeric = (text) => text.trim() !== "" && !Number.isNaN(Number(text));
