// The unit-by-input heat map. Lengths are in pixels.

import { colour, unitColour } from "../colours.js";
import { shortenAll, WIDE_CHARACTER_WIDTH } from "../labels.js";
import { MARGINS, plot, tagWithUnit } from "../plot.js";
import { labelMargin } from "../scales.js";

/** @import {Drawing, Units} from "../types.js" */

/** The inputs' names take at most `width`, and one part in so many of the plot. Some characters are padding. */
const NAMES = { width: 170, parts: 3, paddingCharacters: 2 };
const WIDEST_COLUMN = 64;
/** Among more inputs than `crowd`, the rows are lower. */
const ROW = { height: 22, crowdedHeight: 14, crowd: 14 };
const HEIGHT_OF_AXIS = 44;
/** In a narrow plot with `crowd` units or more, only the odd ones are labelled. */
const UNIT_TICKS = { narrowUpTo: 600, crowd: 13 };

/**
 * @param {{number: number}[]} units
 * @param {number} width
 */
function unitTicks(units, width) {
  const numbers = units.map((unit) => unit.number);
  const crowded = width <= UNIT_TICKS.narrowUpTo && units.length >= UNIT_TICKS.crowd;
  return crowded ? numbers.filter((number) => number % 2 === 1) : numbers;
}

/**
 * @param {Units} view
 * @param {number} width
 * @returns {Drawing}
 */
export function usage(view, width) {
  const { units, inputs, parts } = view.usage;
  const cells = units.flatMap((unit, u) =>
    inputs.map((input, i) => ({ unit: unit.number, family: unit.family, input, part: parts[u][i] })),
  );
  const marginLeft = labelMargin(inputs, Math.min(NAMES.width, width / NAMES.parts));
  const shortNames = shortenAll(inputs, marginLeft / WIDE_CHARACTER_WIDTH - NAMES.paddingCharacters);
  const rowHeight = inputs.length > ROW.crowd ? ROW.crowdedHeight : ROW.height;
  const shades = new Map(units.map((unit) => [unit.family, d3.interpolateRgb(colour("wash"), unitColour(unit))]));
  const heatMap = Plot.cell(cells, {
    x: "unit",
    y: "input",
    rx: 3,
    fill: (cell) => shades.get(cell.family)?.(cell.part),
    title: (cell) => `unit ${cell.unit}, ${cell.input}: ${d3.format(".0%")(cell.part)}`,
    render: tagWithUnit((i) => cells[i].unit),
  });
  const svg = plot({
    width: Math.min(width, marginLeft + MARGINS.marginRight + WIDEST_COLUMN * units.length),
    height: HEIGHT_OF_AXIS + inputs.length * rowHeight,
    marginLeft,
    marginTop: 4,
    x: { type: "band", label: "unit", tickSize: 0, padding: 0.06, ticks: unitTicks(units, width) },
    y: { domain: inputs, label: null, tickSize: 0, padding: 0.1, tickFormat: (_, i) => shortNames[i] },
    marks: [heatMap],
  });
  return { svg, table: () => cells };
}
