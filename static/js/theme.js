// Colours and the options that all plots share. Colours are read from the style sheet and written into
// each plot as values, so that a downloaded file looks as the page does.

import { CHARACTER_WIDTH, shortenAll, shortenTitle, thinTickLabels, tickFormat } from "./labels.js";

/** @import {Axis, UnitRef} from "./types.js" */

const FONT = "Inter, system-ui, sans-serif";

/** @type {Map<string, string>} */
const colours = new Map(); // asking the style sheet after each change to the page would restyle it each time
export const darkMode = matchMedia("(prefers-color-scheme: dark)");
darkMode.addEventListener("change", () => colours.clear());

/** @param {string} name */
export function colour(name) {
  const value = colours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  colours.set(name, value);
  return value;
}

/** @param {{family: string}} unit */
export function unitColour(unit) {
  return colour(unit.family) || colour("muted");
}

/** The ramp for amounts, from 0 to 1. It avoids the hues of the unit kinds. */
export function ramp() {
  return d3.interpolateRgbBasis(colour("ramp").split(/\s+/));
}

const CLASS_COLOURS = ["#009e73", "#d878ae", "#7355c8", "#b9a400", "#8c8c96", "#8a5a44", "#4bb3c4", "#d1495b"];

/** @param {number} index */
export function classColour(index) {
  return CLASS_COLOURS[index] ?? d3.hcl((index * 137.5) % 360, 45, 45 + 12 * (index % 3)).formatHex();
}

/** @param {Axis} target */
export function classLegend(target) {
  return (target.levels ?? []).map((label, i) => ({ label, colour: classColour(i) }));
}

/**
 * The margin that fits the longest of some labels.
 * @param {string[]} labels
 * @param {number} most
 */
export function labelMargin(labels, most) {
  return Math.min(most, 16 + 6.6 * (d3.max(labels, (label) => label.length) ?? 0));
}

/** The most characters in a category's level beside a plot. */
const LEVEL_LENGTH = 16;

const DAY = 86400000;

/**
 * A raw value as the user would write it.
 * @param {Axis} axis
 * @param {number} value
 */
export function userValue(axis, value) {
  if (axis.levels) return axis.levels[Math.min(Math.max(Math.round(value), 0), axis.levels.length - 1)];
  return axis.type === "date" ? new Date(value * DAY).toISOString() : value;
}

/**
 * Scale options for a number, a date or a category, labelled with its column and unit.
 * @param {Axis} axis
 * @param {number} pixels
 * @returns {import("@observablehq/plot").ScaleOptions}
 */
export function scale(axis, pixels) {
  const options = { ...labelled(axis.label), domain: [axis.low, axis.high] };
  const { levels } = axis;
  if (levels) {
    const ticks = d3.range(0, levels.length, Math.ceil((levels.length * 60) / pixels));
    const names = shortenAll(levels, Math.min(Math.max(8, pixels / ticks.length / 9), LEVEL_LENGTH));
    return { ...options, ticks, tickFormat: (i) => names[i] };
  }
  if (axis.type !== "date") return options;
  const time = d3.scaleUtc([axis.low * DAY, axis.high * DAY], [0, 1]);
  const ticks = time.ticks(pixels / 110).map((date) => date.getTime() / DAY);
  const format = d3.utcFormat(axis.high - axis.low > 5 ? "%Y-%m-%d" : "%m-%d %H:%M");
  return { ...options, ticks, tickFormat: (days) => format(new Date(days * DAY)) };
}

/**
 * @param {string} label
 * @returns {import("@observablehq/plot").ScaleOptions}
 */
export function labelled(label) {
  /** @type {(tick: number, index: number, ticks?: number[]) => string} Plot passes all the ticks too */
  const format = (tick, _, ticks = []) => tickFormat(ticks)(tick);
  return {
    label,
    labelAnchor: "center",
    labelArrow: "none",
    tickSize: 3,
    tickSpacing: 60,
    type: "linear",
    tickFormat: format,
  };
}

/**
 * Scale options for errors, which span decades.
 * @param {string} label
 * @param {number[]} errors
 * @returns {import("@observablehq/plot").ScaleOptions}
 */
export function errorScale(label, errors) {
  const positive = errors.filter((error) => error > 0);
  const domain = [(d3.min(positive) ?? 0.01) / 1.1, (d3.max(positive) ?? 1) * 1.1];
  const decades = Math.log10(domain[1] / domain[0]);
  const digits = decades > 2.5 ? /^1/ : /^[125]/;
  const round = d3
    .scaleLog(domain, [0, 1])
    .ticks(20)
    .filter((tick) => digits.test(tick.toExponential()));
  const ticks = decades > 1 ? round : d3.ticks(domain[0], domain[1], 4);
  return {
    ...labelled(label),
    type: "log",
    grid: true,
    clamp: true,
    domain,
    ticks,
    tickFormat: errorLabel,
  };
}

/** @param {number} error */
function errorLabel(error) {
  if (error < 1e-3 || error >= 1e6) return d3.format(".2~e")(error);
  return d3.format(error >= 1000 ? ",.0f" : ".3~g")(error);
}

/**
 * The left margin for an axis's tick labels and its title.
 * @param {Axis} axis
 */
export function axisMargin(axis) {
  const title = 16;
  if (axis.levels) return title + labelMargin(axis.levels, 16 + CHARACTER_WIDTH * LEVEL_LENGTH);
  if (axis.type === "date") return 92;
  const ticks = d3.ticks(axis.low, axis.high, 8);
  return title + labelMargin(ticks.map(tickFormat(ticks)), 140);
}

/**
 * Shortens an axis's title to its length.
 * @param {import("@observablehq/plot").ScaleOptions | undefined} axis
 * @param {number} pixels
 */
function withFittingTitle(axis, pixels) {
  return axis?.label ? { ...axis, label: shortenTitle(axis.label, Math.floor(pixels / CHARACTER_WIDTH)) } : axis;
}

/** @param {import("@observablehq/plot").PlotOptions & {width: number, height: number}} options */
export function plot(options) {
  const style = `max-width: 100%; height: auto; color: ${colour("muted")}; font: 11px ${FONT}; --plot-background: ${colour("panel")}`;
  const all = { marginTop: 10, marginRight: 14, marginBottom: 38, marginLeft: 52, style, ...options };
  // A title at the top lies across the plot, clear of its download buttons.
  const up = all.y?.labelAnchor === "top" ? all.width - 120 : all.height - all.marginBottom;
  const svg = Plot.plot({
    ...all,
    x: withFittingTitle(all.x, all.width - all.marginLeft),
    y: withFittingTitle(all.y, up),
  });
  svg.querySelector("style")?.remove(); // adding a style sheet restyles the whole page
  thinTickLabels(svg);
  return svg;
}

/**
 * A render transform that marks each element with its unit's number, so that hovering can light it.
 * @param {(index: number) => number} numberOf
 * @returns {import("@observablehq/plot").RenderFunction}
 */
export function ofUnit(numberOf) {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    for (const [i, child] of [...(group?.children ?? [])].entries()) {
      child.setAttribute("data-unit", String(numberOf(index[i])));
    }
    return group;
  };
}

/**
 * Draws a unit's numbered badge: round if it is radial, else square.
 * @param {Element} parent
 * @param {UnitRef} unit
 * @param {number} x
 * @param {number} y
 */
export function badge(parent, unit, x, y) {
  const width = Math.max(17, 6.5 * String(unit.number).length + 5);
  const group = d3.select(parent).append("g").attr("data-unit", unit.number).attr("transform", `translate(${x},${y})`);
  group
    .append("rect")
    .attr("x", -width / 2)
    .attr("y", -8.5)
    .attr("width", width)
    .attr("height", 17)
    .attr("rx", unit.radial ? 8.5 : 4)
    .attr("fill", unitColour(unit))
    .attr("stroke", colour("panel"));
  text(group.node(), String(unit.number), 0, 0, "middle", colour(`on-${unit.family}`) || colour("panel"))
    .attr("font-size", 10)
    .attr("font-weight", 650);
}

/**
 * @param {Element | null} parent
 * @param {string} content
 * @param {number} x
 * @param {number} y
 */
export function text(parent, content, x, y, anchor = "start", fill = colour("ink")) {
  return d3
    .select(parent)
    .append("text")
    .attr("x", x)
    .attr("y", y)
    .attr("dy", "0.35em")
    .attr("text-anchor", anchor)
    .attr("fill", fill)
    .text(content);
}

/**
 * An empty drawing, for what Plot has no mark for.
 * @param {number} width
 * @param {number} height
 */
export function blank(width, height) {
  return d3
    .create("svg")
    .attr("width", width)
    .attr("height", height)
    .attr("viewBox", `0 0 ${width} ${height}`)
    .attr("style", `max-width: 100%; height: auto; font: 11px ${FONT}`);
}

/**
 * Draws something to drag.
 * @param {Element | null} parent
 * @param {string} label
 * @param {number} x
 * @param {number} y
 */
export function handle(parent, label, x, y) {
  d3.select(parent)
    .append("circle")
    .attr("data-handle", label)
    .attr("cx", x)
    .attr("cy", y)
    .attr("r", 11)
    .attr("fill", colour("ink"))
    .attr("stroke", colour("panel"));
  text(parent, label, x, y - 0.5, "middle", colour("panel")).attr("font-size", 13);
}

/**
 * A mark that draws with d3, given the plot's scales.
 * @param {(group: SVGGElement, x: (v: number) => number, y: (v: number) => number) => void} draw
 * @returns {import("@observablehq/plot").RenderFunction}
 */
export function custom(draw) {
  return (_index, scales) => {
    const group = document.createElementNS(d3.namespaces.svg, "g");
    draw(
      /** @type {SVGGElement} */ (group),
      (v) => scales.x?.(v),
      (v) => scales.y?.(v),
    );
    return /** @type {SVGGElement} */ (group);
  };
}
