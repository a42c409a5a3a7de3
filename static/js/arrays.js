// Small steps on numbers and arrays that several plots take.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * The value at one step of a grid that spans an axis.
 * @param {{low: number, high: number}} axis
 * @param {number} step
 * @param {number} size the grid's points
 */
export function gridValue({ low, high }, step, size) {
  return low + ((high - low) * step) / (size - 1);
}

/**
 * The index at which each run of equal labels starts.
 * @param {number[]} labels
 */
export function runStarts(labels) {
  return d3.range(labels.length).filter((i) => labels[i] !== labels[i - 1]);
}
