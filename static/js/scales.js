// Options for Plot's scales, and the margins that their labels need. Lengths are in pixels.

import { clamp } from "./arrays.js";
import { CHARACTER_WIDTH, shortenAll, tickFormat, WIDE_CHARACTER_WIDTH } from "./labels.js";

/** @import {ScaleOptions} from "@observablehq/plot" */
/** @import {Axis} from "./types.js" */

const TICK_SPACING = 60;
const DATE_TICK_SPACING = 110;

/** The room for a category's level on an axis. A character is allowed more than its width, to keep levels apart. */
const LEVEL = { fewestCharacters: 8, mostCharacters: 16, pixelsPerCharacter: 9 };

/** The server gives a date as days since 1970. */
const MILLISECONDS_PER_DAY = 86_400_000;
/** An axis that spans no more days than this shows the time of day. */
const MOST_DAYS_WITH_TIMES = 5;

/**
 * Returns a raw value as the user would write it.
 * @param {Axis} axis
 * @param {number} value
 */
export function userValue(axis, value) {
  if (axis.levels) {
    return axis.levels[clamp(Math.round(value), 0, axis.levels.length - 1)];
  }
  if (axis.type === "date") {
    return dateOf(value).toISOString();
  }
  return value;
}

/** @param {number} days */
function dateOf(days) {
  return new Date(days * MILLISECONDS_PER_DAY);
}

/**
 * @param {string} label
 * @returns {ScaleOptions}
 */
export function linearScale(label) {
  /** @type {(tick: number, index: number, ticks?: number[]) => string} Plot passes all the ticks too. */
  const format = (tick, _, ticks = []) => tickFormat(ticks)(tick);
  return {
    label,
    labelAnchor: "center",
    labelArrow: "none",
    tickSize: 3,
    tickSpacing: TICK_SPACING,
    type: "linear",
    tickFormat: format,
  };
}

/**
 * A tick format for counts, which leaves the ticks between them blank.
 * @param {number} tick
 */
export function wholeNumbersOnly(tick) {
  return Number.isInteger(tick) ? String(tick) : "";
}

/**
 * The scale of a column of numbers, dates or categories, labelled with its name and unit.
 * @param {Axis} axis
 * @param {number} pixels the axis's length
 * @returns {ScaleOptions}
 */
export function columnScale(axis, pixels) {
  const options = { ...linearScale(axis.label), domain: [axis.low, axis.high] };
  if (axis.levels) {
    return { ...options, ...levelTicks(axis.levels, pixels) };
  }
  if (axis.type === "date") {
    return { ...options, ...dateTicks(axis, pixels) };
  }
  return options;
}

/**
 * @param {string[]} levels
 * @param {number} pixels
 * @returns {ScaleOptions}
 */
function levelTicks(levels, pixels) {
  const stride = Math.ceil((levels.length * TICK_SPACING) / pixels);
  const ticks = d3.range(0, levels.length, stride);
  const room = pixels / ticks.length / LEVEL.pixelsPerCharacter;
  const names = shortenAll(levels, clamp(room, LEVEL.fewestCharacters, LEVEL.mostCharacters));
  return { ticks, tickFormat: (i) => names[i] };
}

/**
 * @param {Axis} axis
 * @param {number} pixels
 * @returns {ScaleOptions}
 */
function dateTicks({ low, high }, pixels) {
  const time = d3.scaleUtc([low * MILLISECONDS_PER_DAY, high * MILLISECONDS_PER_DAY], [0, 1]);
  const ticks = time.ticks(pixels / DATE_TICK_SPACING).map((date) => date.getTime() / MILLISECONDS_PER_DAY);
  const format = d3.utcFormat(high - low > MOST_DAYS_WITH_TIMES ? "%Y-%m-%d" : "%m-%d %H:%M");
  return { ticks, tickFormat: (days) => format(dateOf(days)) };
}

/** The left margin of a plot whose y has a [logScale]. */
export const LOG_MARGIN = 58;

/** A logarithmic axis goes beyond its values by this factor. Without any, it spans the fallback. */
const LOG_PADDING = 1.1;
const LOG_FALLBACK = { low: 0.01, high: 1 };

/** Within one decade, ticks are evenly spaced. Then they are at 1, 2 and 5, and over many decades at 1 alone. */
const LOG_TICKS = { even: 4, candidates: 20, manyDecades: 2.5 };

/** Outside this range a tick has an exponent. From `whole` on it has no decimals. */
const PLAIN_LOG_TICK = { low: 1e-3, whole: 1000, high: 1e6 };

/**
 * A scale for errors and sizes, which span decades.
 * @param {string} label
 * @param {number[]} values
 * @returns {ScaleOptions}
 */
export function logScale(label, values) {
  const positive = values.filter((value) => value > 0);
  const low = (d3.min(positive) ?? LOG_FALLBACK.low) / LOG_PADDING;
  const high = (d3.max(positive) ?? LOG_FALLBACK.high) * LOG_PADDING;
  return {
    ...linearScale(label),
    type: "log",
    grid: true,
    clamp: true,
    domain: [low, high],
    ticks: logTicks(low, high),
    tickFormat: logTickLabel,
  };
}

/**
 * @param {number} low
 * @param {number} high
 */
export function logTicks(low, high) {
  const decades = Math.log10(high / low);
  if (decades <= 1) {
    return d3.ticks(low, high, LOG_TICKS.even);
  }
  // Over little more than a decade d3 spaces its ticks evenly, so it takes the whole digit to tell 10 from 11.
  const roundNumber = decades > LOG_TICKS.manyDecades ? /^1\.00e/ : /^[125]\.00e/;
  const candidates = d3.scaleLog([low, high], [0, 1]).ticks(LOG_TICKS.candidates);
  return candidates.filter((tick) => roundNumber.test(tick.toExponential(2)));
}

/** @param {number} tick */
export function logTickLabel(tick) {
  if (tick < PLAIN_LOG_TICK.low || tick >= PLAIN_LOG_TICK.high) {
    return d3.format(".2~e")(tick);
  }
  if (tick >= PLAIN_LOG_TICK.whole) {
    return d3.format(",.0f")(tick);
  }
  return d3.format(".3~g")(tick);
}

/**
 * The value that lies a share of the way along an axis, as it is drawn.
 * @param {Axis} axis
 * @returns {(share: number) => number}
 */
export function alongAxis({ low, high, log }) {
  const scale = log ? d3.scaleLog() : d3.scaleLinear();
  return scale.domain([low, high]).invert;
}

/**
 * The vertical scale of a target's values, from low to high.
 * @param {Axis} target
 * @param {number[]} domain
 * @returns {ScaleOptions}
 */
export function targetScale({ label, log }, domain) {
  return log ? { ...logScale(`${label}, on a log scale`, domain), grid: false } : { ...linearScale(label), domain };
}

/**
 * Reports whether a comparison's measure spans decades. A share of wrong classes does not, and may be 0.
 * @param {string} measure
 */
export function isSquaredError(measure) {
  return measure.startsWith("MSE");
}

/** The parts of a left margin: the padding round its labels, its title, and the whole of it beside dates. */
const MARGIN = { padding: 16, title: 16, dates: 92, widestNumbers: 140 };
/** So many ticks stand for those that Plot will choose, to estimate their width. */
const TRIAL_TICKS = 8;

/**
 * The margin that fits the longest of some labels.
 * @param {string[]} labels
 * @param {number} most
 */
export function labelMargin(labels, most) {
  const longest = d3.max(labels, (label) => label.length) ?? 0;
  return Math.min(most, MARGIN.padding + WIDE_CHARACTER_WIDTH * longest);
}

/**
 * The left margin for the ticks of a range of numbers, and a title.
 * @param {number} low
 * @param {number} high
 */
export function numberMargin(low, high) {
  const ticks = d3.ticks(low, high, TRIAL_TICKS);
  return MARGIN.title + labelMargin(ticks.map(tickFormat(ticks)), MARGIN.widestNumbers);
}

/**
 * The left margin for a column's ticks and its title.
 * @param {Axis} axis
 */
export function axisMargin(axis) {
  if (axis.levels) {
    return MARGIN.title + labelMargin(axis.levels, MARGIN.padding + CHARACTER_WIDTH * LEVEL.mostCharacters);
  }
  if (axis.type === "date") {
    return MARGIN.dates;
  }
  return numberMargin(axis.low, axis.high);
}
