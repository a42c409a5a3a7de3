// The colours of the plots. They are read from the style sheet and written into each plot as values, so that a
// downloaded file looks as the page does.

/** @import {Axis, Key} from "./types.js" */

/**
 * Asking the style sheet after each change to the page would restyle it each time.
 * @type {Map<string, string>}
 */
const cache = new Map();

export const darkMode = matchMedia("(prefers-color-scheme: dark)");
darkMode.addEventListener("change", () => cache.clear());

/**
 * Returns the style sheet's variable of a name, or "" if it has none.
 * @param {string} name
 */
export function colour(name) {
  let value = cache.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    cache.set(name, value);
  }
  return value;
}

/**
 * A unit has the colour of its family. A family without one is grey.
 * @param {{family: string}} unit
 */
export function unitColour(unit) {
  return colour(unit.family) || colour("muted");
}

/**
 * Mixes a colour into the background.
 * @param {string} fullColour
 * @param {number} strength from 0, the background, to 1
 */
export function tint(fullColour, strength) {
  return d3.interpolateRgb(colour("panel"), fullColour)(strength);
}

/** Several Gaussians have this tint of the colour of one. */
export const SEVERAL_TINT = 0.45;

/** Returns the ramp for amounts, from 0 to 1. It avoids the hues of the unit kinds. */
export function ramp() {
  return d3.interpolateRgbBasis(colour("ramp").split(/\s+/));
}

const CLASS_COLOURS = ["#009e73", "#d878ae", "#7355c8", "#b9a400", "#8c8c96", "#8a5a44", "#4bb3c4", "#d1495b"];

/** Further classes step round the hues by the golden angle, which never repeats one, and take turns at three shades. */
const FURTHER_CLASSES = { hueStep: 137.5, chroma: 45, darkest: 45, luminanceStep: 12, shades: 3 };
const FULL_TURN = 360;

/** @param {number} index */
export function classColour(index) {
  const { hueStep, chroma, darkest, luminanceStep, shades } = FURTHER_CLASSES;
  const hue = (index * hueStep) % FULL_TURN;
  const luminance = darkest + luminanceStep * (index % shades);
  return CLASS_COLOURS[index] ?? d3.hcl(hue, chroma, luminance).formatHex();
}

/**
 * @param {Axis} target
 * @returns {Key[]}
 */
export function classLegend(target) {
  return (target.levels ?? []).map((label, i) => ({ label, colour: classColour(i) }));
}

/**
 * The colour of a curve of predictions: that of its class, or ink for a number.
 * @param {Axis} target
 * @param {number} output
 */
export function predictionColour(target, output) {
  return target.levels ? classColour(output) : colour("ink");
}
