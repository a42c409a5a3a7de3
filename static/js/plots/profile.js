// A unit's output over its distance or projection, with the data laid on it.

import { axisMargin, colour, labelled, plot, unitColour } from "../theme.js";

/**
 * @param {import("../types.js").Units} units
 * @param {number} width
 * @param {number} index
 * @returns {import("../types.js").Drawing}
 */
export function profile({ cards }, width, index) {
  const card = cards[index];
  const { x, y, x_label, y_label, point_x = [], point_y = [] } = card.profile;
  const all = [...y, ...point_y];
  const svg = plot({
    width,
    height: 170,
    marginTop: 22,
    marginBottom: 34,
    marginLeft: axisMargin({ label: "", type: "number", low: Math.min(...all), high: Math.max(...all) }) - 18,
    inset: 4,
    x: labelled(x_label),
    y: { ...labelled(y_label), labelAnchor: "top", grid: true, ticks: 4 },
    marks: [
      Plot.dot(point_x, { x: point_x, y: point_y, r: 1.7, fill: colour("muted"), fillOpacity: 0.4 }),
      Plot.line(x, { x, y, stroke: unitColour(card), strokeWidth: 2.4 }),
    ],
  });
  /** @type {(series: string, across: number[], up: number[]) => Record<string, unknown>[]} */
  const rows = (series, across, up) => across.map((value, i) => ({ series, [x_label]: value, [y_label]: up[i] }));
  return { svg, table: () => [...rows("unit", x, y), ...rows("data", point_x, point_y)] };
}
