// A unit's output over its distance or projection, with the data laid on it.

import { colour, unitColour } from "../colours.js";
import { CARD_SIZE, plot } from "../plot.js";
import { linearScale, numberMargin } from "../scales.js";

/** @import {Drawing, Units} from "../types.js" */

/** The title is at the top, so the left margin is narrower by so many pixels. */
const TITLE_WIDTH = 18;

/**
 * @param {Units} units
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function profile({ cards }, width, index) {
  const card = cards[index];
  const { x, y, x_label, y_label, point_x = [], point_y = [] } = card.profile;
  const heights = [...y, ...point_y];
  const svg = plot({
    width,
    ...CARD_SIZE,
    marginLeft: numberMargin(Math.min(...heights), Math.max(...heights)) - TITLE_WIDTH,
    inset: 4,
    x: linearScale(x_label),
    y: { ...linearScale(y_label), labelAnchor: "top", grid: true, ticks: 4 },
    marks: [
      Plot.dot(point_x, { x: point_x, y: point_y, r: 1.7, fill: colour("muted"), fillOpacity: 0.4 }),
      Plot.line(x, { x, y, stroke: unitColour(card), strokeWidth: 2.4 }),
    ],
  });
  /** @type {(series: string, xs: number[], ys: number[]) => Record<string, unknown>[]} */
  const rowsOf = (series, xs, ys) => xs.map((value, i) => ({ series, [x_label]: value, [y_label]: ys[i] }));
  return { svg, table: () => [...rowsOf("unit", x, y), ...rowsOf("data", point_x, point_y)] };
}
