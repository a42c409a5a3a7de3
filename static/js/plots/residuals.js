// The held-out rows' residuals, against time and by group.

import { colour } from "../colours.js";
import { shortenAll } from "../labels.js";
import { MARGINS, plot } from "../plot.js";
import { columnScale, labelMargin, linearScale, numberMargin, userValue } from "../scales.js";
import { dotRadius, formatValue } from "./answers.js";

/** @import {ScaleOptions} from "@observablehq/plot" */
/** @import {Drawing, Fit} from "../types.js" */

const HEIGHT = 320;
/** Up to `most` groups are named on the axis, each on a line of so many pixels. More share the plot's usual height. */
const NAMED = { most: 30, leastLine: 14, mostLine: 34, characters: 18, width: 135 };
/** The groups are 1 apart on their axis, whose title takes so many pixels. */
const HALF_LINE = 0.5;
const TITLE_MARGIN = 22;
/** The radius of a group's mean, where the groups are named and where they are too many. */
const MEAN_RADIUS = { named: 4, crowded: 1.8 };
/** The rows are paler than the means that are drawn over them. */
const ROW_OPACITY = 0.45;

/**
 * Spans the residuals, and as far on the other side of 0 if they have both signs.
 * @param {number[]} values
 */
function domainOf(values) {
  const largest = d3.max(values, Math.abs) || 1;
  return [values.some((value) => value < 0) ? -largest : 0, largest];
}

/** @param {string} meanLabel */
function legendOf(meanLabel) {
  return [
    { label: "a held-out row", colour: colour("data") },
    { label: meanLabel, colour: colour("ink") },
  ];
}

/** @param {number} rows */
function rowStyle(rows) {
  return { r: dotRadius(rows), fill: colour("data"), fillOpacity: ROW_OPACITY };
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function residualsByTime(fit, width) {
  const { label, lines, values, by_time: byTime } = fit.residuals;
  const { axis, times, means } = byTime;
  const rows = values.map((residual, i) => ({ line: lines[i], time: times[i], residual }));
  const [low, high] = domainOf(values);
  const tooltip = Plot.pointer({
    x: "time",
    y: "residual",
    title: (/** @type {(typeof rows)[number]} */ row) =>
      `line ${row.line}\n${userValue(axis, row.time)}\n${formatValue(row.residual)}`,
    fill: colour("panel"),
  });
  const svg = plot({
    width,
    height: Math.min(HEIGHT, width),
    marginLeft: numberMargin(low, high),
    grid: true,
    inset: 6,
    x: columnScale(axis, width),
    y: { ...linearScale(label), domain: [low, high] },
    marks: [
      Plot.ruleY([0]),
      Plot.dot(rows, { x: "time", y: "residual", ...rowStyle(rows.length) }),
      Plot.line(means, { x: byTime.mean_times, y: means, stroke: colour("ink"), strokeWidth: 1.8 }),
      Plot.tip(rows, tooltip),
    ],
  });
  const table = () => rows.map((row) => ({ ...row, time: row.time === null ? null : userValue(axis, row.time) }));
  return { svg, legend: legendOf("their mean at that time"), table };
}

/**
 * Gives each group a line of its own, with its name if there is room for all of them.
 * @param {Fit["residuals"]["by_group"]} byGroup
 * @returns {{height: number, marginLeft: number, meanRadius: number, y: ScaleOptions}}
 */
function groupLayout({ column, labels }) {
  const count = labels.length;
  const y = { ...linearScale(column), domain: [-HALF_LINE, count - HALF_LINE], tickSize: 0 };
  if (count > NAMED.most) {
    const unnamed = { ...y, label: `${column}: ${count} groups`, ticks: [], inset: 4 };
    return { height: HEIGHT, marginLeft: TITLE_MARGIN, meanRadius: MEAN_RADIUS.crowded, y: unnamed };
  }
  const margins = MARGINS.marginTop + MARGINS.marginBottom;
  const line = Math.min(Math.max((HEIGHT - margins) / count, NAMED.leastLine), NAMED.mostLine);
  const names = shortenAll(labels, NAMED.characters);
  return {
    height: margins + count * line,
    marginLeft: TITLE_MARGIN + labelMargin(names, NAMED.width),
    meanRadius: MEAN_RADIUS.named,
    y: { ...y, ticks: d3.range(count), tickFormat: (place) => names[place], grid: true },
  };
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function residualsByGroup(fit, width) {
  const { label, lines, values, by_group: byGroup } = fit.residuals;
  const { column, labels, means, groups } = byGroup;
  const { meanRadius, ...layout } = groupLayout(byGroup);
  const places = d3.range(labels.length);
  const tooltip = Plot.pointerY({
    x: means,
    y: places,
    title: (/** @type {number} */ place) => `${column} ${labels[place]}\nmean ${formatValue(means[place])}`,
    fill: colour("panel"),
  });
  const svg = plot({
    ...layout,
    width,
    x: { ...linearScale(label), domain: domainOf(values), grid: true, inset: 6 },
    marks: [
      Plot.ruleX([0]),
      Plot.dot(values, { x: values, y: groups, ...rowStyle(values.length) }),
      Plot.dot(places, { x: means, y: places, r: meanRadius, fill: colour("ink") }),
      Plot.tip(places, tooltip),
    ],
  });
  const table = () => values.map((residual, i) => ({ line: lines[i], group: labels[groups[i]], residual }));
  return { svg, legend: legendOf("its group’s mean"), table };
}
