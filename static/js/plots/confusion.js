// The confusion matrix.

import { shortenAll } from "../labels.js";
import { colour, labelMargin, plot } from "../theme.js";

/**
 * @param {import("../types.js").Fit} fit
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function confusion({ summary, target }, width) {
  const levels = target.levels ?? [];
  const counts = (summary.metrics.test ?? summary.metrics.train).confusion ?? [];
  const cells = counts.flatMap((row, actual) =>
    row.map((rows, predicted) => ({ actual, predicted, rows, share: rows / (d3.sum(row) || 1) })),
  );
  const names = shortenAll(levels, 15);
  const marginLeft = 18 + labelMargin(levels, 110);
  const side = Math.min(width - marginLeft - 14, Math.max(280, 22 * levels.length));
  const slanted = labelMargin(levels, 110) - 12 > side / levels.length;
  const marginBottom = slanted ? marginLeft - 10 : 38;
  /** @type {import("@observablehq/plot").ScaleOptions} */
  const axis = { type: "band", tickSize: 0, padding: 0.04, tickFormat: (i) => names[i] };
  const svg = plot({
    width: side + marginLeft + 14,
    height: side + marginBottom + 10,
    marginLeft,
    marginBottom,
    x: { ...axis, label: `predicted ${target.label}`, tickRotate: slanted ? -45 : 0 },
    y: { ...axis, label: `actual ${target.label}` },
    color: { type: "sqrt", domain: [0, 1], range: [colour("wash"), colour("data")] },
    marks: [
      Plot.cell(cells, { x: "predicted", y: "actual", fill: "share", rx: 3 }),
      Plot.text(cells, {
        filter: (cell) => cell.rows > 0 && side / levels.length > 12,
        x: "predicted",
        y: "actual",
        text: "rows",
        fontSize: Math.min(16, side / levels.length / 2.2),
        fill: (cell) => colour(cell.share > 0.4 ? "panel" : "ink"),
      }),
    ],
  });
  const table = () =>
    cells.map(({ actual, predicted, rows }) => ({ actual: levels[actual], predicted: levels[predicted], rows }));
  return { svg, table };
}
