// The training error of each network as it learns.

import { colour } from "../colours.js";
import { plot } from "../plot.js";
import { LOG_MARGIN, linearScale, logScale } from "../scales.js";

/** @import {Drawing, Step} from "../types.js" */

/** The axis starts with room for so many rounds, so that it does not jump at each of the first. */
const FEWEST_ROUNDS = 8;

/**
 * @param {Step[]} steps
 * @param {number} width
 * @returns {Drawing}
 */
export function growth(steps, width) {
  const lastRound = Math.max(FEWEST_ROUNDS, ...steps.map((step) => step.round));
  const errors = steps.map((step) => step.error);
  const channels = { x: "round", y: "error", z: "member" };
  const svg = plot({
    width,
    height: 300,
    marginLeft: LOG_MARGIN,
    inset: 6,
    x: { ...linearScale("round of training"), domain: [1, lastRound], interval: 1, tickFormat: "d" },
    y: logScale("error", errors),
    marks: [
      Plot.line(steps, { ...channels, stroke: colour("data"), strokeOpacity: 0.7 }),
      Plot.dot(steps, Plot.selectLast({ ...channels, fill: colour("data") })),
    ],
  });
  const table = () => steps.map(({ member, round, units, error }) => ({ network: member + 1, round, ...units, error }));
  return { svg, table };
}
