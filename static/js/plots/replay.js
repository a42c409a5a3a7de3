// A network at one step of its construction.

import { gridValue, runStarts } from "../arrays.js";
import { classLegend, colour, predictionColour, unitColour } from "../colours.js";
import { MARGINS, plot } from "../plot.js";
import {
  alongAxis,
  axisMargin,
  columnScale,
  LOG_MARGIN,
  linearScale,
  logScale,
  targetScale,
  wholeNumbersOnly,
} from "../scales.js";
import { add, addText, CENTRED, halo } from "../svg.js";
import { innermostPoint, plane, segmentLines, targetLegend } from "./plane.js";
import { predictionLayer, rowDots } from "./surface.js";

/** @import {Drawing, Points, Replay, Slice} from "../types.js" */
/** @typedef {ReturnType<typeof snapshot>} Snapshot */

/** These are in pixels. A timeline is about as high as the stage beside it, be that a curve or a plane. */
const CURVE = { height: 340, yAxisLength: 300 };
const TIMELINE_BESIDE_PLANE = { lessThanWidth: 30, maxHeight: 520 };

/** The units' shapes lie below the data, in a strip as high as a fifth of its range, and fill most of that. */
const UNIT_STRIP = { parts: 5, filled: 0.9 };

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/**
 * Returns what holds after a step, since each lists only what it changes.
 * @param {Replay} replay
 * @param {number} index
 */
export function snapshot({ steps }, index) {
  const past = steps.slice(0, index + 1);
  return {
    step: past[past.length - 1],
    state: past.findLast((step) => step.state)?.state,
    regions: past.findLast((step) => step.regions)?.regions ?? [],
    boundaries: past.flatMap((step) => step.boundary ?? []),
  };
}

/**
 * Names the regions A to Z, then A2 to Z2, and so on.
 * @param {number} region
 */
function regionName(region) {
  const letter = LETTERS[region % LETTERS.length];
  const round = Math.floor(region / LETTERS.length) + 1;
  return round === 1 ? letter : `${letter}${round}`;
}

/**
 * Marks the highest and the lowest row of a region that is split between them.
 * @param {Points | undefined} anchors
 * @param {"y" | "target"} height
 */
function anchorMarks(anchors, height) {
  if (!anchors) {
    return null;
  }
  const style = { fontSize: 17, fill: colour("ink"), stroke: colour("panel") };
  return Plot.text(anchors.x, { x: anchors.x, y: anchors[height], text: ["▲", "▼"], ...style });
}

/**
 * @param {Snapshot} now
 * @returns {import("./plane.js").Layer}
 */
function unitsAndRegionsLayer({ state, regions, boundaries }) {
  return (group, toPixels) => {
    for (const unit of state?.units ?? []) {
      add(group, "path", {
        ...segmentLines(toPixels, unit.outline ?? []),
        stroke: unitColour(unit),
        "stroke-width": 1.8,
      });
    }
    const dashed = { stroke: colour("ink"), "stroke-dasharray": "3 4", "stroke-width": 1.4 };
    add(group, "path", { ...segmentLines(toPixels, boundaries), ...dashed });
    for (const region of new Set(regions)) {
      const point = innermostPoint(regions, region);
      if (!point) {
        continue;
      }
      const [x, y] = toPixels(...point);
      addText(group, regionName(region), { x, y, ...CENTRED, "font-weight": 700, ...halo() });
    }
  };
}

/**
 * @param {Replay} replay
 * @param {Snapshot} now
 * @param {number} width
 * @returns {Drawing}
 */
function stageOverTwoInputs(replay, now, width) {
  const { step, state } = now;
  // A replay and a state together have the fields of a slice that the plane reads.
  const slice = /** @type {Slice} */ (/** @type {unknown} */ ({ ...replay, answers: [[]], ...state }));
  const svg = plane(slice, width, {
    below: predictionLayer(slice),
    marks: [rowDots(slice, width), anchorMarks(step.anchors, "y")],
    above: unitsAndRegionsLayer(now),
  });
  const predictions = state?.classes ?? state?.answers?.[0] ?? [];
  const table = () => predictions.map((prediction, point) => ({ point, prediction }));
  return { svg, legend: targetLegend(slice), table };
}

/**
 * Marks where each region along an input starts, with a line and its name.
 * @param {number[]} regions
 * @param {number[]} along
 */
function regionMarks(regions, along) {
  const starts = runStarts(regions);
  return [
    Plot.ruleX(starts.slice(1), { x: (i) => along[i], stroke: colour("muted"), strokeDasharray: "3 4" }),
    Plot.text(starts, { x: (i) => along[i], text: (i) => regionName(regions[i]), frameAnchor: "top", dx: 8 }),
  ];
}

/**
 * @param {Replay} replay
 * @param {Snapshot} now
 * @param {number} width
 * @returns {Drawing}
 */
function stageAlongOneInput({ x, target, size, points }, { step, state, regions }, width) {
  const along = d3.range(size).map((i) => gridValue(x, i, size));
  const axis = target.levels ? { label: "probability", type: target.type, low: 0, high: 1 } : target;
  const valueAt = alongAxis(axis);
  const floor = valueAt(-1 / UNIT_STRIP.parts);
  const domain = [floor, axis.high];
  const units = state?.units.map((unit) => {
    const y = unit.curve?.map((activation) => valueAt((UNIT_STRIP.filled * activation - 1) / UNIT_STRIP.parts));
    return Plot.line(along, { x: along, y, stroke: unitColour(unit), clip: true });
  });
  const predictions = state?.answers?.map((y, output) =>
    Plot.line(along, { x: along, y, stroke: predictionColour(target, output), strokeWidth: 2, clip: true }),
  );
  const showsRows = points && !target.levels;
  const rows = showsRows
    ? Plot.dot(points.x, { x: points.x, y: points.target, r: 2, fill: colour("data"), fillOpacity: 0.45 })
    : null;
  const svg = plot({
    width,
    height: CURVE.height,
    marginLeft: target.levels ? MARGINS.marginLeft : axisMargin(axis),
    x: columnScale(x, width),
    y: axis.log ? targetScale(axis, domain) : { ...columnScale(axis, CURVE.yAxisLength), domain },
    marks: [regionMarks(regions, along), rows, units, predictions, anchorMarks(step.anchors, "target")],
  });
  const table = () => along.map((value, i) => ({ [x.label]: value, prediction: state?.answers?.at(-1)?.[i] }));
  return { svg, legend: classLegend(target), table };
}

/**
 * The network after a step.
 * @param {Replay} replay
 * @param {number} width
 * @param {number} index
 */
export function stage(replay, width, index) {
  const now = snapshot(replay, index);
  return replay.y ? stageOverTwoInputs(replay, now, width) : stageAlongOneInput(replay, now, width);
}

/**
 * The error after each step. A step that changed the network has a full dot.
 * @param {Replay} replay
 * @param {number} width
 * @param {number} index
 * @returns {Drawing}
 */
export function timeline(replay, width, index) {
  const rows = replay.steps.map((step, i) => {
    const { error = Number.NaN, parameters } = snapshot(replay, i).state ?? {};
    return { step: i + 1, kind: step.kind, what: step.text, error, parameters, changed: Boolean(step.state) };
  });
  const errors = rows.map((row) => row.error);
  const { lessThanWidth, maxHeight } = TIMELINE_BESIDE_PLANE;
  const channels = { x: "step", y: "error", stroke: colour("data") };
  const svg = plot({
    width,
    height: replay.y ? Math.min(width - lessThanWidth, maxHeight) : CURVE.height,
    marginLeft: LOG_MARGIN,
    inset: 8,
    x: { ...linearScale("step"), tickFormat: wholeNumbersOnly },
    y: replay.target.levels
      ? { ...linearScale("share of wrong classes"), grid: true }
      : logScale("typical error", errors),
    marks: [
      Plot.ruleX([index + 1], { stroke: colour("ink") }),
      Plot.line(rows, channels),
      Plot.dot(rows, { ...channels, fill: (row) => colour(row.changed ? "data" : "panel") }),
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
  const { step, state } = snapshot(replay, index);
  const sentences = [step.text];
  const scores = (step.scores ?? []).map(({ label, value }) => `${label} ${value.toFixed(1)}`);
  if (scores.length > 0) {
    sentences.push(`The candidates score: ${scores.join(", ")}.`);
  }
  if (state) {
    sentences.push(`Now ${state.description}, with ${state.parameters} parameters.`);
  }
  return sentences.join(" ");
}
