// Fits repeated over seeds.

import { classColour, colour } from "../colours.js";
import { plot } from "../plot.js";
import { isSquaredError, LOG_MARGIN, linearScale, logScale, wholeNumbersOnly } from "../scales.js";

/** @import {Drawing, Study, Trial} from "../types.js" */

/** Several groups each have a named row. A single one has the whole plot, and a shorter line for its error. */
const SEVERAL_GROUPS = { marginLeft: 70, axis: /** @type {const} */ ("left"), inset: 6 };
const ONE_GROUP = { marginLeft: 14, axis: null, inset: 90 };

/** From `crowd` seeds on, only every so many is labelled. */
const SEED_TICKS = { crowd: 20, every: 5 };

/**
 * Returns a colour for each group, whatever its place in the ranking.
 * @param {Study} study
 * @returns {(name: string) => string}
 */
function groupColours(study) {
  const names = d3.sort(new Set(study.trials.map((trial) => trial.group)));
  return (name) => (names.length > 1 ? classColour(names.indexOf(name)) : colour("data"));
}

/**
 * Each fit's error as a dot, which is hollow if the ranking leaves it out.
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function trials(study, width) {
  const { measure } = study;
  const colourOf = groupColours(study);
  const errors = study.trials.map((trial) => trial.error);
  const ranked = study.groups.map((group) => group.name);
  const names = [...new Set([...ranked, ...study.trials.map((trial) => trial.group)])];
  const { marginLeft, axis, inset } = names.length > 1 ? SEVERAL_GROUPS : ONE_GROUP;
  const dots = Plot.dodgeY("middle", {
    x: "error",
    fy: "group",
    r: 3.5,
    stroke: (/** @type {Trial} */ trial) => colourOf(trial.group),
    fill: (/** @type {Trial} */ trial) => (trial.ranked ? colourOf(trial.group) : colour("panel")),
  });
  const svg = plot({
    width,
    height: 320,
    marginLeft,
    x: isSquaredError(measure) ? logScale(measure, errors) : { ...linearScale(measure), grid: true, inset: 8 },
    fy: { domain: names, label: null, axis },
    marks: [
      Plot.tickX(study.groups, { x: "error", fy: "name", stroke: colour("ink"), strokeWidth: 2, inset }),
      Plot.dot(study.trials, dots),
    ],
  });
  return { svg, table: () => study.trials };
}

/**
 * Each start's training error, round by round.
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function race(study, width) {
  const colourOf = groupColours(study);
  const rows = study.groups.flatMap(({ name, curve }) => curve.map((error, round) => ({ start: name, round, error })));
  const errors = rows.map((row) => row.error);
  const curves = Plot.line(rows, {
    x: "round",
    y: "error",
    z: "start",
    stroke: (row) => colourOf(row.start),
    strokeWidth: 2,
  });
  const svg = plot({
    width,
    height: 298,
    marginLeft: LOG_MARGIN,
    x: linearScale("round of training"),
    y: logScale("training error", errors),
    marks: [curves],
  });
  const legend = study.groups.map(({ name }) => ({ label: name, colour: colourOf(name) }));
  return { svg, legend, table: () => rows };
}

/**
 * Each seed's sigmoids. The bar of those that one Gaussian matches covers part of the bar of all.
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function stability({ trials: rows }, width) {
  const series = [
    { key: "sigmoids", label: "not matched", colour: colour("sigmoid") },
    { key: "matched", label: "matched by one Gaussian", colour: colour("gaussian") },
  ];
  const seeds = rows.map((row) => row.seed);
  const ticks = seeds.length < SEED_TICKS.crowd ? seeds : seeds.filter((seed) => seed % SEED_TICKS.every === 0);
  const svg = plot({
    width,
    height: 298,
    x: { type: "band", label: "seed", tickSize: 0, ticks },
    y: { ...linearScale("sigmoids"), grid: true, tickFormat: wholeNumbersOnly },
    marks: series.map(({ key, colour: fill }) => Plot.barY(rows, { x: "seed", y: key, fill, rx: 2 })),
  });
  return { svg, legend: series, table: () => rows };
}
