// Predicted against actual values, and the residuals.

import { axisMargin, colour, labelled, plot } from "../theme.js";

/** @import {Drawing, Fit} from "../types.js" */

/** @param {Fit} fit */
function rowsOf({ answers }) {
  return answers.actual.map((actual, i) => ({
    line: answers.lines[i],
    set: i < answers.training ? "training" : "held out",
    actual,
    predicted: answers.predicted[i],
    residual: actual - answers.predicted[i],
  }));
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @param {"actual" | "residual"} y
 * @param {(rows: ReturnType<typeof rowsOf>) => {domain: number[], guide: import("@observablehq/plot").Markish}} frame
 * @returns {Drawing}
 */
function scatter(fit, width, y, frame) {
  const rows = rowsOf(fit);
  const { domain, guide } = frame(rows);
  const sets = d3.groups(rows, (row) => row.set);
  /** @param {string} set */
  const style = (set) =>
    set === "training" && sets.length > 1
      ? { stroke: colour("muted"), strokeWidth: 0.8, strokeOpacity: 0.4 }
      : { fill: colour("data"), fillOpacity: 0.8 };
  /** Plot's own format, to three decimals, would write 1e-12 as 0. */
  const exact = (/** @type {number} */ value) => d3.format(Math.abs(value) < 1 ? ".4~g" : ",.3~f")(value);
  const svg = plot({
    width,
    height: Math.min(340, width),
    marginLeft: axisMargin({ ...fit.target, low: domain[0], high: domain[1] }),
    grid: true,
    inset: 6,
    x: { ...labelled(`predicted ${fit.target.label}`), domain: y === "actual" ? domain : undefined },
    y: { ...labelled(y === "actual" ? `actual ${fit.target.label}` : "residual"), domain },
    marks: [
      guide,
      sets.map(([set, members]) =>
        Plot.dot(members, { x: "predicted", y, r: rows.length > 1500 ? 1.8 : 2.4, ...style(set) }),
      ),
      Plot.tip(
        rows,
        Plot.pointer({
          x: "predicted",
          y,
          channels: { line: "line" },
          format: { line: "d", x: exact, y: exact },
          fill: colour("panel"),
        }),
      ),
    ],
  });
  const legend = sets.map(([label]) => ({
    label,
    hollow: !style(label).fill,
    colour: style(label).fill ?? colour("muted"),
  }));
  return { svg, legend, table: () => rows };
}

/**
 * @param {Fit} fit
 * @param {number} width
 */
export function answers(fit, width) {
  return scatter(fit, width, "actual", (rows) => {
    const values = rows.flatMap((row) => [row.actual, row.predicted]);
    const domain = [d3.min(values) ?? 0, d3.max(values) ?? 1];
    return { domain, guide: Plot.line(domain, { x: Number, y: Number, strokeWidth: 1 }) };
  });
}

/**
 * @param {Fit} fit
 * @param {number} width
 */
export function residuals(fit, width) {
  return scatter(fit, width, "residual", (rows) => {
    const reach = d3.max(rows, (row) => Math.abs(row.residual)) || 1;
    return { domain: [-reach, reach], guide: Plot.ruleY([0]) };
  });
}
