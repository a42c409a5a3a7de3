// A network at one step of its construction.

import {
  axisMargin,
  classColour,
  classLegend,
  colour,
  errorScale,
  labelled,
  plot,
  scale,
  text,
  unitColour,
} from "../theme.js";
import { heartOf, plane, targetLegend, trace } from "./plane.js";
import { shading } from "./surface.js";

/** @import {Drawing, Replay, Slice} from "../types.js" */

/**
 * What holds after a step, since each lists only what it changes.
 * @param {Replay} replay
 * @param {number} index
 */
export function after({ steps }, index) {
  const past = steps.slice(0, index + 1);
  return {
    step: past[past.length - 1],
    state: past.findLast((step) => step.state)?.state,
    regions: past.findLast((step) => step.regions)?.regions ?? [],
    borders: past.flatMap((step) => step.boundary ?? []),
  };
}

/** @param {number} region */
const letter = (region) => String.fromCharCode(65 + (region % 26)) + (region < 26 ? "" : Math.floor(region / 26) + 1);

/**
 * @param {Replay} replay
 * @param {number} index
 * @param {number[]} heights
 */
function anchorMarks(replay, index, heights) {
  const { anchors } = after(replay, index).step;
  const options = { x: anchors?.x, y: heights, text: ["▲", "▼"], fontSize: 17 };
  return anchors && Plot.text(anchors.x, { ...options, fill: colour("ink"), stroke: colour("panel") });
}

/**
 * @param {Replay} replay
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function stage(replay, width, index) {
  const { step, state, regions, borders } = after(replay, index);
  if (!replay.y) return stageCurve(replay, width, index);
  const slice = /** @type {Slice} */ (/** @type {unknown} */ ({ ...replay, answers: [[]], ...state }));
  const { below, marks } = shading(slice, width);
  const svg = plane(slice, width, {
    below,
    marks: [marks, anchorMarks(replay, index, /** @type {number[]} */ (step.anchors?.y))],
    above(group, at) {
      for (const unit of state?.units ?? [])
        trace(group, at, unit.outline ?? [])
          .attr("stroke", unitColour(unit))
          .attr("stroke-width", 1.8);
      trace(group, at, borders).attr("stroke", colour("ink")).attr("stroke-dasharray", "3 4").attr("stroke-width", 1.4);
      for (const region of new Set(regions)) {
        const heart = heartOf(regions, region);
        if (!heart) continue;
        const [x, y] = at(...heart);
        text(group, letter(region), x, y, "middle")
          .attr("font-weight", 700)
          .attr("stroke", colour("panel"))
          .attr("stroke-width", 3)
          .attr("paint-order", "stroke");
      }
    },
  });
  const values = state?.classes ?? state?.answers?.[0] ?? [];
  return { svg, legend: targetLegend(slice), table: () => values.map((prediction, point) => ({ point, prediction })) };
}

/**
 * @param {Replay} replay
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
function stageCurve(replay, width, index) {
  const { x, target, size, points } = replay;
  const { step, state, regions } = after(replay, index);
  const along = d3.range(size).map((i) => x.low + ((x.high - x.low) * i) / (size - 1));
  const axis = target.levels ? { label: "probability", type: target.type, low: 0, high: 1 } : target;
  const floor = axis.low - (axis.high - axis.low) / 5; // the units' shapes are drawn below the data
  const starts = d3.range(regions.length).filter((i) => regions[i] !== regions[i - 1]);
  const svg = plot({
    width,
    height: 340,
    marginLeft: target.levels ? 52 : axisMargin(axis),
    x: scale(x, width),
    y: { ...scale(axis, 300), domain: [floor, axis.high] },
    marks: [
      Plot.ruleX(starts.slice(1), { x: (i) => along[i], stroke: colour("muted"), strokeDasharray: "3 4" }),
      Plot.text(starts, { x: (i) => along[i], text: (i) => letter(regions[i]), frameAnchor: "top", dx: 8 }),
      !target.levels && points
        ? Plot.dot(points.x, { x: points.x, y: points.target, r: 2, fill: colour("data"), fillOpacity: 0.45 })
        : null,
      state?.units.map((unit) =>
        Plot.line(along, {
          x: along,
          y: unit.curve?.map((value) => floor + 0.9 * value * (axis.low - floor)),
          stroke: unitColour(unit),
          clip: true,
        }),
      ),
      state?.answers?.map((y, level) =>
        Plot.line(along, {
          x: along,
          y,
          stroke: target.levels ? classColour(level) : colour("ink"),
          strokeWidth: 2,
          clip: true,
        }),
      ),
      anchorMarks(replay, index, step.anchors?.target ?? []),
    ],
  });
  const table = () => along.map((value, i) => ({ [x.label]: value, prediction: state?.answers?.at(-1)?.[i] }));
  return { svg, legend: classLegend(target), table };
}

/**
 * @param {Replay} replay
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function timeline(replay, width, index) {
  const rows = replay.steps.map(({ kind, text: what, state: changed }, i) => {
    const { error = Number.NaN, parameters } = after(replay, i).state ?? {};
    return { step: i + 1, kind, what, error, parameters, changed: Boolean(changed) };
  });
  const place = { x: "step", y: "error" };
  const errors = rows.map((row) => row.error);
  const svg = plot({
    width,
    height: replay.y ? Math.min(width - 30, 520) : 340,
    marginLeft: 58,
    inset: 8,
    x: { ...labelled("step"), tickFormat: (step) => (Number.isInteger(step) ? String(step) : "") },
    y: replay.target.levels
      ? { ...labelled("share of wrong classes"), grid: true }
      : errorScale("typical error", errors),
    marks: [
      Plot.ruleX([index + 1], { stroke: colour("ink") }),
      Plot.line(rows, { ...place, stroke: colour("data") }),
      Plot.dot(rows, { ...place, stroke: colour("data"), fill: (row) => colour(row.changed ? "data" : "panel") }),
    ],
  });
  return { svg, table: () => rows };
}

/**
 * Says in words what a step does.
 * @param {Replay} replay
 * @param {number} index
 */
export function narrate(replay, index) {
  const { step, state } = after(replay, index);
  const scores = (step.scores ?? []).map(({ label, value }) => `${label} ${value.toFixed(1)}`).join(", ");
  const size = state ? ` Now ${state.description}, with ${state.parameters} parameters.` : "";
  return `${step.text}${scores && ` The candidates score: ${scores}.`}${size}`;
}
