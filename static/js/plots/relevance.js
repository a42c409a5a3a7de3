// How much each input matters.

import { colour } from "../colours.js";
import { shortenAll } from "../labels.js";
import { MARGINS, plot } from "../plot.js";
import { labelMargin, linearScale } from "../scales.js";

/** @import {Drawing, Fit} from "../types.js" */

const SHOWN_INPUTS = 14;
/** An input's name has at most so many characters and pixels. */
const NAME = { characters: 21, width: 150 };
/** The most pixels for one bar, and for all of them. */
const BARS = { each: 36, together: 290 };
/** The least share that a label with one decimal can show. */
const LEAST_SHARE = 0.001;

/** @param {{share: number}} row */
function shareLabel({ share }) {
  if (share === 0) {
    return "not used";
  }
  if (share < LEAST_SHARE) {
    return "< 0.1%";
  }
  return d3.format(".1%")(share);
}

/**
 * Returns the first inputs, and the others as one.
 * @param {Fit["relevance"]} inputs
 */
function shownRows(inputs) {
  const rows = inputs.slice(0, SHOWN_INPUTS);
  const rest = inputs.slice(SHOWN_INPUTS);
  if (rest.length > 0) {
    rows.push({ input: `the other ${rest.length}`, share: d3.sum(rest, (row) => row.share) });
  }
  return rows;
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function relevance(fit, width) {
  const rows = shownRows(fit.relevance);
  const names = rows.map((row) => row.input);
  const shortNames = shortenAll(names, NAME.characters);
  const barHeight = Math.min(BARS.each, BARS.together / rows.length);
  const largestShare = d3.max(rows, (row) => row.share) || 1;
  const svg = plot({
    width,
    height: MARGINS.marginTop + MARGINS.marginBottom + rows.length * barHeight,
    marginLeft: labelMargin(names, NAME.width),
    marginRight: 52,
    x: { ...linearScale("share of the change"), tickFormat: ".0%", grid: true, domain: [0, largestShare] },
    y: { domain: names, label: null, tickSize: 0, padding: 0.3, tickFormat: (_, i) => shortNames[i] },
    marks: [
      Plot.barX(rows, { x: "share", y: "input", fill: colour("data"), rx: 2 }),
      Plot.text(rows, { x: "share", y: "input", text: shareLabel, dx: 5, textAnchor: "start" }),
    ],
  });
  return { svg, table: () => fit.relevance };
}
