// Traunmüller's Bark scale, on which equal steps sound about equally large.
export const bark = (hertz) => (26.81 * hertz) / (1960 + hertz) - 0.53;
export const hertzOf = (barks) => (1960 * (barks + 0.53)) / (26.28 - barks);
