// The confusion matrix. Lengths are in pixels.

import { colour } from "../colours.js";
import { shortenAll } from "../labels.js";
import { MARGINS, plot } from "../plot.js";
import { labelMargin } from "../scales.js";

/** @import {Drawing, Fit} from "../types.js" */

/** A class's name has at most so many characters and so much width, of which `padding` is empty. */
const NAME = { characters: 15, width: 110, padding: 12 };
const TITLE_WIDTH = 18;
/** Names slanted at `angle` need a bottom margin that is `saving` less than the left one. */
const SLANT = { angle: -45, saving: 10 };

/** The matrix has this side, or more if its cells would be smaller than the least. */
const USUAL_SIDE = 280;
const LEAST_CELL = 22;

/** A count is shown in a cell above `leastCell`. Its font grows with the cell, up to `largestFont`. */
const COUNT = { leastCell: 12, largestFont: 16, cellPerFont: 2.2 };
/** A cell with more than this share of its row is dark, and has light text. */
const DARK_SHARE = 0.4;

/**
 * Returns the cells of the held-out rows' matrix, or without those of the training rows'.
 * @param {Fit["summary"]} summary
 */
function cellsOf({ metrics }) {
  const counts = (metrics.test ?? metrics.train).confusion ?? [];
  return counts.flatMap((row, actual) => {
    const total = d3.sum(row) || 1;
    return row.map((rows, predicted) => ({ actual, predicted, rows, share: rows / total }));
  });
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function confusion({ summary, target }, width) {
  const levels = target.levels ?? [];
  const cells = cellsOf(summary);
  const names = shortenAll(levels, NAME.characters);
  const nameWidth = labelMargin(levels, NAME.width);
  const marginLeft = TITLE_WIDTH + nameWidth;
  const side = Math.min(width - marginLeft - MARGINS.marginRight, Math.max(USUAL_SIDE, LEAST_CELL * levels.length));
  const cellSide = side / levels.length;
  const slanted = nameWidth - NAME.padding > cellSide;
  const marginBottom = slanted ? marginLeft - SLANT.saving : MARGINS.marginBottom;

  const counts = Plot.text(cells, {
    filter: (cell) => cell.rows > 0 && cellSide > COUNT.leastCell,
    x: "predicted",
    y: "actual",
    text: "rows",
    fontSize: Math.min(COUNT.largestFont, cellSide / COUNT.cellPerFont),
    fill: (cell) => colour(cell.share > DARK_SHARE ? "panel" : "ink"),
  });
  /** @type {import("@observablehq/plot").ScaleOptions} */
  const axis = { type: "band", tickSize: 0, padding: 0.04, tickFormat: (i) => names[i] };
  const svg = plot({
    width: side + marginLeft + MARGINS.marginRight,
    height: side + marginBottom + MARGINS.marginTop,
    marginLeft,
    marginBottom,
    x: { ...axis, label: `predicted ${target.label}`, tickRotate: slanted ? SLANT.angle : 0 },
    y: { ...axis, label: `actual ${target.label}` },
    color: { type: "sqrt", domain: [0, 1], range: [colour("wash"), colour("data")] },
    marks: [Plot.cell(cells, { x: "predicted", y: "actual", fill: "share", rx: 3 }), counts],
  });
  const table = () =>
    cells.map(({ actual, predicted, rows }) => ({ actual: levels[actual], predicted: levels[predicted], rows }));
  return { svg, table };
}
