// An audited layer as a whole: the cost of replacing its units, their verdicts, and the overview in which they are chosen.

import { colour, SEVERAL_TINT, tint } from "../colours.js";
import { plot } from "../plot.js";
import { LOG_MARGIN, linearScale, logScale, numberMargin } from "../scales.js";
import { halo } from "../svg.js";
import { addBrush } from "../unit-filter.js";

/** @import {AuditedLayer, AuditedUnits, Drawing, VerdictKey} from "../types.js" */

const HEIGHT = 250;
const DEAD_TINT = 0.3;

/** @param {string} verdict */
function verdictColour(verdict) {
  /** @type {Record<string, string>} */
  const colours = {
    dead: tint(colour("muted"), DEAD_TINT),
    linear: colour("muted"),
    gaussian: colour("gaussian"),
    multiscale: tint(colour("gaussian"), SEVERAL_TINT),
    other: colour("ridge"),
  };
  return colours[verdict];
}

/** @param {VerdictKey[]} keys */
function verdictLegend(keys) {
  return keys.map(({ name, label }) => ({ label, colour: verdictColour(name) }));
}

/** @param {{replacement: string, gaussians?: number}} step */
function stepLabel({ replacement, gaussians }) {
  if (replacement !== "gaussians") {
    return replacement;
  }
  return gaussians === 1 ? "1 Gaussian" : String(gaussians);
}

/** An error's axis ends at so many times the constant's, and a share's at 0. A worse step is drawn there, with its number. */
const WORST_DRAWN = 1.5;

/**
 * @param {AuditedLayer} layer
 * @param {number} width
 * @returns {Drawing}
 */
export function ladder({ cost, label, is_share }, width) {
  const format = is_share ? d3.format(".1%") : d3.format(".3~r");
  const mostError = WORST_DRAWN * Math.max(cost.steps[0].score, cost.original);
  const steps = cost.steps.map((step) => ({
    name: stepLabel(step),
    score: step.score,
    drawn: is_share ? Math.max(step.score, 0) : Math.min(step.score, mostError),
    fill: colour(step.gaussians ? "gaussian" : "muted"),
  }));
  const top = is_share ? 1 : Math.max(cost.original, ...steps.map((step) => step.drawn)) || 1;
  const svg = plot({
    width,
    height: HEIGHT,
    marginTop: 24,
    marginLeft: is_share ? LOG_MARGIN : numberMargin(0, top),
    x: { label: "each unit replaced by", domain: steps.map((step) => step.name), tickSize: 0, padding: 0.3 },
    y: {
      ...linearScale(label),
      domain: [0, top],
      grid: true,
      ticks: 5,
      tickFormat: is_share ? d3.format("~%") : undefined,
    },
    marks: [
      Plot.barY(steps, { x: "name", y: "drawn", fill: "fill" }),
      Plot.ruleY([cost.original], { stroke: colour("ridge"), strokeWidth: 2, strokeDasharray: "5 3" }),
      Plot.text(steps, {
        x: "name",
        y: "drawn",
        text: (step) => format(step.score),
        dy: -11,
        fill: colour("ink"),
        stroke: halo().stroke,
        fontWeight: 600,
      }),
    ],
  });
  const legend = [{ label: `the units themselves: ${format(cost.original)}`, colour: colour("ridge") }];
  const rows = [...steps, { name: "itself", score: cost.original }];
  return { svg, legend, table: () => rows.map(({ name, score }) => ({ replacement: name, [label]: score })) };
}

/** A bar's part is labelled if it is at least this share of the bar. */
const LEAST_LABELLED = 0.07;

/**
 * @param {AuditedLayer} layer
 * @param {number} width
 * @returns {Drawing}
 */
export function verdicts({ trained, untrained, verdicts: keys }, width) {
  const layers = Object.entries({ trained, untrained });
  const parts = layers.flatMap(([layer, { units, verdicts: counts }]) => {
    let start = 0;
    return keys.map(({ name }) => {
      const share = counts[name] / units;
      start += share;
      return { layer, verdict: name, share, start: start - share, end: start };
    });
  });
  const percent = d3.format(".0%");
  const medians = layers.map(([layer, { line_error, errors }]) => ({
    layer,
    text: `${layer}, median error: line ${percent(line_error)}, Gaussian ${percent(errors[0])}`,
  }));
  const svg = plot({
    width,
    height: 220,
    marginLeft: 16,
    marginRight: 18,
    x: { label: "share of the units", domain: [0, 1], tickFormat: percent, labelAnchor: "center", labelArrow: false },
    y: { axis: null, domain: layers.map(([layer]) => layer), paddingInner: 0.45, paddingOuter: 0.4, align: 0.8 },
    marks: [
      Plot.barX(parts, { y: "layer", x1: "start", x2: "end", fill: (part) => verdictColour(part.verdict) }),
      Plot.text(medians, { y: "layer", x: 0, text: "text", textAnchor: "start", dy: -32, fill: colour("ink") }),
      Plot.text(
        parts.filter((part) => part.share >= LEAST_LABELLED),
        {
          y: "layer",
          x: (part) => (part.start + part.end) / 2,
          text: (part) => percent(part.share),
          fill: (part) => (d3.lab(verdictColour(part.verdict)).l > DARK_FILL ? "black" : "white"),
          fontWeight: 600,
        },
      ),
    ],
  });
  const table = () => parts.map(({ layer, verdict, share }) => ({ layer, verdict, share }));
  return { svg, legend: verdictLegend(keys), table };
}

/** A fill with less lightness than this, from 0 to 100, takes white text. */
const DARK_FILL = 55;

/** A dead unit has no width, and is drawn this far below the narrowest. */
const DEAD_WIDTH = 0.7;
/** A dot shrinks as the units grow from few to many, and fades if its unit is not chosen. */
const DOT = { few: 100, many: 4000, largest: 4, smallest: 1.7, chosen: 0.85, faded: 0.12 };
const DOT_RADIUS = d3.scaleLog([DOT.few, DOT.many], [DOT.largest, DOT.smallest]).clamp(true);
const ON_TICKS = { ticks: "0 0.01 0.05 0.1 0.25 0.5 0.75 1".split(" ").map(Number), tickFormat: d3.format("~%") };

/**
 * @param {AuditedUnits} units
 * @param {number} width
 * @returns {Drawing}
 */
export function overview({ numbers, kinds, on, widths, selected, verdicts: keys }, width) {
  const chosen = new Set(selected);
  const narrowest = d3.min(widths.filter((value) => value > 0)) ?? 1;
  const units = numbers.map((number, i) => ({
    number,
    verdict: kinds[i],
    on: on[i],
    width: widths[i] || DEAD_WIDTH * narrowest,
    isChosen: chosen.has(i),
  }));
  const svg = plot({
    width,
    height: 340,
    marginLeft: LOG_MARGIN,
    inset: 10,
    // Most units of a transformer are rarely on, and a square root spreads them out.
    x: {
      ...linearScale("share of the rows on which it is on"),
      type: "sqrt",
      domain: [0, Math.max(...on) || 1],
      ...ON_TICKS,
    },
    y: logScale(
      "width",
      units.map((unit) => unit.width),
    ),
    marks: [
      Plot.dot(units, {
        x: "on",
        y: "width",
        r: DOT_RADIUS(units.length),
        fill: (unit) => verdictColour(unit.verdict),
        fillOpacity: (unit) => (unit.isChosen ? DOT.chosen : DOT.faded),
      }),
    ],
    opacity: { type: "identity" },
  });
  addBrush(svg, units);
  const table = () => numbers.map((unit, i) => ({ unit, verdict: kinds[i], on: on[i], width: widths[i] }));
  return { svg, legend: verdictLegend(keys.filter(({ name }) => kinds.includes(name))), table };
}
