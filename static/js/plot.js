// Observable Plot with the options that all our plots share, and the ways into it for what it has no mark for.

import { colour } from "./colours.js";
import { CHARACTER_WIDTH, shortenTitle, thinTickLabels } from "./labels.js";
import { FONT, svgElement } from "./svg.js";

/** @import {PlotOptions, RenderFunction, ScaleOptions} from "@observablehq/plot" */

/** The margins of a plot that sets none, in pixels. */
export const MARGINS = { marginTop: 10, marginRight: 14, marginBottom: 38, marginLeft: 52 };

/** The size of the small plot on a unit's card, whose y has its title at the top. */
export const CARD_SIZE = { height: 170, marginTop: 22, marginBottom: 34 };

/** A title at the top lies across the plot, and must leave this much for the download buttons. */
const DOWNLOADS_WIDTH = 120;

/**
 * Shortens an axis's title to its length.
 * @param {ScaleOptions | undefined} axis
 * @param {number} pixels
 */
function withFittingTitle(axis, pixels) {
  if (!axis?.label) {
    return axis;
  }
  return { ...axis, label: shortenTitle(axis.label, Math.floor(pixels / CHARACTER_WIDTH)) };
}

/**
 * Returns the axis of a logarithmic scale, or null for another, which gets Plot's own. Plot would pass the scale's
 * format through d3, which blanks the ticks that begin with a high digit: a whole axis, if it runs from 7 to 9.
 * @param {typeof Plot.axisY} axis
 * @param {ScaleOptions | undefined} scale
 */
function fullyLabelledLogAxis(axis, scale) {
  if (scale?.type !== "log" || typeof scale.tickFormat !== "function") {
    return null;
  }
  const { ticks, tickSize, labelAnchor, labelArrow, tickFormat } = scale;
  return axis({ ticks, tickSize, labelAnchor, labelArrow, text: tickFormat });
}

function sharedStyle() {
  const declarations = [
    "max-width: 100%",
    "height: auto",
    `color: ${colour("muted")}`,
    `font: ${FONT}`,
    `--plot-background: ${colour("panel")}`,
  ];
  return declarations.join("; ");
}

/** @param {PlotOptions & {width: number, height: number}} ownOptions */
export function plot(ownOptions) {
  const options = { ...MARGINS, style: sharedStyle(), ...ownOptions };
  const { width, height, x, y } = options;
  const yTitleRoom = y?.labelAnchor === "top" ? width - DOWNLOADS_WIDTH : height - options.marginBottom;
  const svg = Plot.plot({
    ...options,
    x: withFittingTitle(x, width - options.marginLeft),
    y: withFittingTitle(y, yTitleRoom),
    marks: [fullyLabelledLogAxis(Plot.axisY, y), fullyLabelledLogAxis(Plot.axisX, x), options.marks],
  });
  svg.querySelector("style")?.remove(); // Adding a style sheet would restyle the whole page.
  thinTickLabels(svg);
  return svg;
}

/**
 * A render transform that marks each element with its unit's number, so that hovering can highlight it.
 * @param {(index: number) => number} numberOf
 * @returns {RenderFunction}
 */
export function tagWithUnit(numberOf) {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    const elements = [...(group?.children ?? [])];
    for (const [i, element] of elements.entries()) {
      element.setAttribute("data-unit", String(numberOf(index[i])));
    }
    return group;
  };
}

/**
 * A mark that draws its own elements, given the plot's scales.
 * @param {(group: SVGElement, x: (value: number) => number, y: (value: number) => number) => void} draw
 * @returns {RenderFunction}
 */
export function customMark(draw) {
  return (_index, scales) => {
    const group = svgElement("g");
    const x = (/** @type {number} */ value) => scales.x?.(value);
    const y = (/** @type {number} */ value) => scales.y?.(value);
    draw(group, x, y);
    return group;
  };
}
