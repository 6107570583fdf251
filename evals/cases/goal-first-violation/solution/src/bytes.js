const UNITS = ["B", "KB", "MB", "GB"];

export function sizeOf(bytes) {
  let unit = 0;
  while (bytes >= 1024 ** (unit + 1) && unit < UNITS.length - 1) unit++;
  return `${Math.round(bytes / 1024 ** unit)} ${UNITS[unit]}`;
}
