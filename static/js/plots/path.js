// Size against error. For the owner, a click on a size fits it.

import { colour, tint } from "../colours.js";
import { plot } from "../plot.js";
import { LOG_MARGIN, linearScale, logScale } from "../scales.js";

/** @import {ScaleOptions} from "@observablehq/plot" */
/** @import {Drawing, Fit} from "../types.js" */
/** @typedef {ReturnType<typeof plot>} Svg */

/** These are in pixels. */
const INSET = 8;
const LEAST_TICK_SPACING = 32;

/** The training error matters less, so its grey is only this strong. */
const TRAINING_TINT = 0.5;

/**
 * Returns sizes to label, from the largest down, that are not too close on a logarithmic axis.
 * @param {Fit["path"]} points
 * @param {number} width
 */
function sizeTicks(points, width) {
  const largest = points[0].units;
  const toPixels = d3.scaleLog([1, largest], [0, width]);
  const ticks = [largest];
  for (const { units } of points) {
    const previous = ticks[ticks.length - 1];
    if (toPixels(previous) - toPixels(units) > LEAST_TICK_SPACING) {
      ticks.push(units);
    }
  }
  return ticks;
}

/** @param {Fit["path"]} points */
function hasTestError(points) {
  return points.some((point) => point.test !== null);
}

/**
 * @param {Fit} fit
 * @returns {ScaleOptions}
 */
function errorScale({ path: points, target }) {
  const rows = hasTestError(points) ? "" : "training: ";
  if (target.levels) {
    return { ...linearScale(`${rows}wrong classes`), grid: true, zero: true, tickFormat: "~%" };
  }
  const errors = points.flatMap(({ train, test }) => [train, test ?? train]);
  return logScale(`${rows}MSE ÷ variance`, errors);
}

/** @param {Fit["path"][number]} point */
function describe({ units, train, test }) {
  const format = d3.format(".3~g");
  const lines = [`${units} units`, `training ${format(train)}`];
  if (test !== null) {
    lines.push(`held out ${format(test)}`);
  }
  return lines.join("\n");
}

/**
 * Reports whether the pointer is among the sizes, and not on an axis or the legend.
 * @param {Svg} svg
 * @param {Event} event
 */
function isInFrame(svg, event) {
  const [x, y] = d3.pointer(event, svg);
  const [left, right] = d3.sort(svg.scale("x")?.range ?? []);
  const [top, bottom] = d3.sort(svg.scale("y")?.range ?? []);
  return x >= left - INSET && x <= right + INSET && y >= top - INSET && y <= bottom + INSET;
}

/**
 * Makes a click submit a form with the nearest size.
 * @param {Svg} svg
 * @param {Fit["path"]} points
 * @param {HTMLFormElement} form
 */
function refitOnClick(svg, points, form) {
  svg.addEventListener("pointermove", (event) => {
    svg.style.cursor = isInFrame(svg, event) ? "pointer" : "";
  });
  svg.addEventListener("click", (event) => {
    if (!isInFrame(svg, event)) {
      return;
    }
    const [x] = d3.pointer(event, svg);
    const nearest = d3.least(points, (point) => Math.abs(svg.scale("x")?.apply(point.units) - x));
    form.units.value = nearest?.units;
    form.requestSubmit();
  });
}

/**
 * @param {Fit} fit
 * @param {number} width
 * @returns {Drawing}
 */
export function path(fit, width) {
  const { path: points, summary } = fit;
  const paleGrey = tint(colour("muted"), TRAINING_TINT);
  const series = [{ key: "train", label: "training", colour: paleGrey }];
  if (hasTestError(points)) {
    series.push({ key: "test", label: "held out", colour: colour("data") });
  }
  const curves = series.map(({ key, colour: stroke }) =>
    Plot.line(points, { x: "units", y: key, stroke, strokeWidth: 1.5, marker: "circle" }),
  );
  const thisFit = [
    Plot.ruleX([summary.units], { strokeDasharray: "3 3" }),
    Plot.text([summary.units], { x: Number, frameAnchor: "top", dy: -22, text: () => "this fit", fill: colour("ink") }),
  ];
  const tooltip = Plot.pointerX({
    x: "units",
    y: series.at(-1)?.key,
    title: describe,
    fill: colour("panel"),
    maxRadius: 200,
  });
  const svg = plot({
    width,
    height: 290,
    marginLeft: LOG_MARGIN,
    marginTop: 26,
    inset: INSET,
    x: { ...linearScale("units"), type: "log", ticks: sizeTicks(points, width), tickFormat: d3.format("d") },
    y: errorScale(fit),
    marks: [thisFit, curves, Plot.tip(points, tooltip)],
  });
  const ownersForm = document.querySelector("form#resize");
  if (ownersForm instanceof HTMLFormElement) {
    refitOnClick(svg, points, ownersForm);
  }
  return { svg, legend: series, table: () => points };
}
