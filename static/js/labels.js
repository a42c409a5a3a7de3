// Fits names and numbers into the room that a plot has for them.

/** The width of a typical character in a plot, in pixels. A plot is laid out before it is in the page. */
export const CHARACTER_WIDTH = 6.4;
/** A more generous width, for a margin that must not cut its labels off. */
export const WIDE_CHARACTER_WIDTH = 6.6;

/** Up to this many characters, a tick is written without an exponent. */
const LONGEST_PLAIN_TICK = 7;

/** A text that loses its middle is divided in three. A title keeps one part from its end, and an alike label two. */
const PARTS = 3;

/**
 * Cuts off the end of a text.
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  const characters = [...text];
  if (characters.length <= length) {
    return text;
  }
  const kept = characters.slice(0, Math.max(length - 1, 1));
  return `${kept.join("")}…`;
}

/**
 * Cuts out the middle of a title, whose end is often its unit.
 * @param {string} title
 * @param {number} length
 */
export function shortenTitle(title, length) {
  const characters = [...title];
  if (characters.length <= length) {
    return title;
  }
  const tail = Math.ceil(length / PARTS);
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
  const groups = d3.group(distinct, (label) => shorten(label, length));
  for (const [beginning, alike] of groups) {
    for (const label of alike) {
      short.set(label, alike.length > 1 ? showDifference(label, alike, length) : beginning);
    }
  }
  const sameText = d3.group(short.values(), (text) => text);
  return labels.map((label) => {
    const text = short.get(label) ?? label;
    if (sameText.get(text)?.length === 1) {
      return text;
    }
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
  const shared = sharedLength(label, alike);
  const room = Math.floor(length * (2 / PARTS));
  const wordStart = label.slice(0, shared).search(/[\p{L}\p{N}]*$/u);
  // Even in a long word, at least half of the room is left for what differs.
  const tailStart = Math.max(wordStart, shared - Math.floor(room / 2));
  const tail = shorten(label.slice(tailStart), room);
  return shorten(label, length - [...tail].length) + tail;
}

/**
 * The length of the beginning that a label shares with all the others.
 * @param {string} label
 * @param {string[]} others
 */
function sharedLength(label, others) {
  for (let i = 0; i < label.length; i++) {
    if (others.some((other) => other[i] !== label[i])) {
      return i;
    }
  }
  return label.length;
}

/** @param {number} value */
function exponentOf(value) {
  return Number(value.toExponential().split("e")[1]);
}

/**
 * Returns a format for evenly spaced ticks, with an exponent where that is shorter than a run of zeros.
 * @param {number[]} ticks
 * @returns {(tick: number) => string}
 */
export function tickFormat(ticks) {
  if (ticks.length < 2) {
    return d3.format(".6~g");
  }
  const step = Number(Math.abs(ticks[1] - ticks[0]).toPrecision(1));
  const largest = d3.max(ticks, Math.abs) ?? step;
  const plain = d3.format(`,.${d3.precisionFixed(step)}f`);

  const decimals = Math.max(exponentOf(largest) - exponentOf(step), 0);
  const withExponent = d3.format(`.${decimals}~e`);
  /** @param {number} tick */
  const scientific = (tick) => (tick === 0 ? "0" : withExponent(tick));

  const plainLength = d3.max(ticks, (tick) => plain(tick).length) ?? 0;
  const scientificLength = d3.max(ticks, (tick) => scientific(tick).length) ?? 0;
  return plainLength > Math.max(LONGEST_PLAIN_TICK, scientificLength) ? scientific : plain;
}

/** @typedef {{element: Element, left: number, right: number}} TickLabel */

/**
 * Finds the labels under a plot, other than slanted ones, and estimates their edges.
 * @param {Element} svg
 * @returns {TickLabel[]}
 */
function uprightTickLabels(svg) {
  const labels = [];
  for (const element of svg.querySelectorAll('[aria-label="x-axis tick label"] text')) {
    const translation = element.getAttribute("transform")?.match(/^translate\(([^,]+),[^)]*\)$/);
    if (!translation) {
      continue;
    }
    const x = Number(translation[1]);
    const halfWidth = (CHARACTER_WIDTH * element.textContent.length) / 2;
    labels.push({ element, left: x - halfWidth, right: x + halfWidth });
  }
  return labels;
}

/**
 * Reports whether labels that are a stride apart in a sorted list never touch.
 * @param {TickLabel[]} labels
 * @param {number} stride
 */
function areApart(labels, stride) {
  const gap = CHARACTER_WIDTH / 2;
  return labels.every((label, i) => i < stride || label.left >= labels[i - stride].right + gap);
}

/**
 * Removes the labels under a plot that would run off its edge, and as few others as keeps the rest apart.
 * @param {Element} svg
 */
export function thinTickLabels(svg) {
  const width = Number(svg.getAttribute("width"));
  const labels = uprightTickLabels(svg);
  const inside = labels.filter(({ left, right }) => left >= 0 && right <= width);
  inside.sort((a, b) => a.left - b.left);
  let stride = 1;
  while (!areApart(inside, stride)) {
    stride += 1;
  }
  const kept = inside.filter((_, i) => i % stride === 0);
  for (const label of labels) {
    if (!kept.includes(label)) {
      label.element.remove();
    }
  }
}
