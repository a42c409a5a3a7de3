// Fits repeated over seeds.

import { classColour, colour, errorScale, labelled, plot } from "../theme.js";

/** @import {Drawing, Study} from "../types.js" */

/**
 * A colour for each group, whatever its place in the ranking.
 * @param {Study} study
 */
function colours({ trials }) {
  const names = d3.sort(new Set(trials.map((trial) => trial.group)));
  return (/** @type {string} */ name) => (names.length > 1 ? classColour(names.indexOf(name)) : colour("data"));
}

/**
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function trials(study, width) {
  const ink = colours(study);
  const errors = study.trials.map((trial) => trial.error);
  // The ranked groups come first, in their order.
  const names = [...new Set([...study.groups.map((group) => group.name), ...study.trials.map((trial) => trial.group)])];
  const several = names.length > 1;
  const svg = plot({
    width,
    height: 320,
    marginLeft: several ? 70 : 14,
    x: study.measure.startsWith("MSE")
      ? errorScale(study.measure, errors)
      : { ...labelled(study.measure), grid: true, inset: 8 },
    fy: { domain: names, label: null, axis: several ? "left" : null },
    marks: [
      Plot.tickX(study.groups, {
        x: "error",
        fy: "name",
        stroke: colour("ink"),
        strokeWidth: 2,
        inset: several ? 6 : 90,
      }),
      Plot.dot(
        study.trials,
        Plot.dodgeY("middle", {
          x: "error",
          fy: "group",
          r: 3.5,
          stroke: (trial) => ink(trial.group),
          fill: (trial) => (trial.ranked ? ink(trial.group) : colour("panel")),
        }),
      ),
    ],
  });
  return { svg, table: () => study.trials };
}

/**
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function race(study, width) {
  const ink = colours(study);
  const rows = study.groups.flatMap(({ name, curve }) => curve.map((error, round) => ({ start: name, round, error })));
  const svg = plot({
    width,
    height: 298,
    marginLeft: 58,
    x: labelled("round of training"),
    y: errorScale(
      "training error",
      rows.map((row) => row.error),
    ),
    marks: [Plot.line(rows, { x: "round", y: "error", z: "start", stroke: (row) => ink(row.start), strokeWidth: 2 })],
  });
  return { svg, legend: study.groups.map(({ name }) => ({ label: name, colour: ink(name) })), table: () => rows };
}

/**
 * @param {Study} study
 * @param {number} width
 * @returns {Drawing}
 */
export function stability({ trials: rows }, width) {
  const series = [
    { key: "sigmoids", label: "not matched", colour: colour("sigmoid") },
    { key: "matched", label: "matched by one Gaussian", colour: colour("gaussian") },
  ];
  const svg = plot({
    width,
    height: 298,
    x: {
      type: "band",
      label: "seed",
      tickSize: 0,
      ticks: rows.map((row) => row.seed).filter((seed) => rows.length < 20 || seed % 5 === 0),
    },
    y: { ...labelled("sigmoids"), grid: true, tickFormat: (count) => (Number.isInteger(count) ? String(count) : "") },
    marks: series.map(({ key, colour: fill }) => Plot.barY(rows, { x: "seed", y: key, fill, rx: 2 })),
  });
  return { svg, legend: series, table: () => rows };
}
