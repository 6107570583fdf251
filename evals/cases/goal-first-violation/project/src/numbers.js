export const isNumeric = (text) => text.trim() !== "" && !isNaN(text);
