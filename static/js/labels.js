// Fits names and numbers into the room that a plot has for them.

/** The width of a typical character in a plot, in pixels. A plot is laid out before it is in the page. */
export const CHARACTER_WIDTH = 6.4;

/** Up to this many characters, a tick is written without an exponent. */
const LONGEST_PLAIN_TICK = 7;

/**
 * Cuts off the end of a text.
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, Math.max(length - 1, 1)).join("")}…` : text;
}

/**
 * Cuts out the middle of a title, whose end is often its unit.
 * @param {string} title
 * @param {number} length
 */
export function shortenTitle(title, length) {
  const characters = [...title];
  if (characters.length <= length) return title;
  const tail = Math.ceil(length / 3);
  return shorten(title, length - tail) + characters.slice(-tail).join("");
}

/**
 * Shortens labels so that different ones stay different. Those that begin alike lose their middle, and show where they
 * part. Any that still read alike get their place in the list.
 * @param {string[]} labels
 * @param {number} length
 */
export function shortenAll(labels, length) {
  const distinct = [...new Set(labels)];
  /** @type {Map<string, string>} */
  const short = new Map();
  for (const alike of d3.group(distinct, (label) => shorten(label, length)).values()) {
    for (const label of alike) {
      short.set(label, alike.length > 1 ? showDifference(label, alike, length) : shorten(label, length));
    }
  }
  const uses = d3.rollup(
    short.values(),
    (same) => same.length,
    (text) => text,
  );
  return labels.map((label) => {
    const text = short.get(label) ?? label;
    if (uses.get(text) === 1) return text;
    const place = ` #${distinct.indexOf(label) + 1}`;
    return shorten(text, length - place.length) + place;
  });
}

/**
 * Keeps a label's first characters, and goes on from the word in which some alike labels begin to differ.
 * @param {string} label
 * @param {string[]} alike
 * @param {number} length
 */
function showDifference(label, alike, length) {
  let shared = 0;
  while (shared < label.length && alike.every((other) => other[shared] === label[shared])) shared++;
  const room = Math.floor(length * (2 / 3));
  const wordStart = label.slice(0, shared).search(/[\p{L}\p{N}]*$/u);
  const tail = shorten(label.slice(Math.max(wordStart, shared - Math.floor(room / 2))), room);
  return shorten(label, length - [...tail].length) + tail;
}

/**
 * Returns a format for evenly spaced ticks, with an exponent where that is shorter than a run of zeros.
 * @param {number[]} ticks
 * @returns {(tick: number) => string}
 */
export function tickFormat(ticks) {
  if (ticks.length < 2) return d3.format(".6~g");
  const step = Number(Math.abs(ticks[1] - ticks[0]).toPrecision(1));
  const largest = d3.max(ticks, Math.abs) ?? step;
  const exponentOf = (/** @type {number} */ value) => Number(value.toExponential().split("e")[1]);
  const plain = d3.format(`,.${d3.precisionFixed(step)}f`);
  const withExponent = d3.format(`.${Math.max(exponentOf(largest) - exponentOf(step), 0)}~e`);
  const scientific = (/** @type {number} */ tick) => (tick === 0 ? "0" : withExponent(tick));
  const longest = (/** @type {typeof scientific} */ format) => d3.max(ticks, (tick) => format(tick).length) ?? 0;
  return longest(plain) > Math.max(LONGEST_PLAIN_TICK, longest(scientific)) ? scientific : plain;
}

/**
 * Removes the labels under a plot that would run off its edge, and as few others as keeps the rest apart.
 * @param {Element} svg
 */
export function thinTickLabels(svg) {
  const width = Number(svg.getAttribute("width"));
  const labels = [...svg.querySelectorAll('[aria-label="x-axis tick label"] text')].flatMap((element) => {
    const [, x] = element.getAttribute("transform")?.match(/^translate\(([^,]+),[^)]*\)$/) ?? []; // none if it is slanted
    const reach = (CHARACTER_WIDTH * element.textContent.length) / 2;
    return x ? [{ element, left: Number(x) - reach, right: Number(x) + reach }] : [];
  });
  const inside = labels.filter(({ left, right }) => left >= 0 && right <= width).sort((a, b) => a.left - b.left);
  const gap = CHARACTER_WIDTH / 2;
  const apart = (/** @type {number} */ stride) =>
    inside.every((label, i) => i < stride || label.left >= inside[i - stride].right + gap);
  let stride = 1;
  while (!apart(stride)) stride++;
  const kept = inside.filter((_, i) => i % stride === 0);
  for (const label of labels) if (!kept.includes(label)) label.element.remove();
}
