const BASIS_POINTS = { CA: 725, NY: 400, OR: 0 };

/** Tax is charged on the whole invoice, not on each line, and half a cent rounds up. */
export const taxOf = (cents, state) => Math.floor((cents * BASIS_POINTS[state] + 5000) / 10000);
