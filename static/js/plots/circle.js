// A unit on the circle: its straight levels and its rings.

import { clamp } from "../arrays.js";
import { colour, tint } from "../colours.js";
import { add, addHandle, addText, CENTRED, emptySvg } from "../svg.js";

/** @import {Drawing, Key, Part, State} from "../types.js" */
/** @import {Attributes} from "../svg.js" */

/** The index of the level at which the unit's argument is 0. */
export const MIDDLE_LEVEL = 4;
/** The tint of a band with the unit's highest value. It leaves lines readable on top. */
const STRONGEST_TINT = 0.62;

/** Half a turn, in degrees. */
export const HALF_TURN = 180;

/** Each drawing is a square of at most `size` pixels, which is `span` radii wide. */
const CIRCLE_VIEW = { size: 330, span: 3.6 };
const RINGS_VIEW = { size: 290, span: 4.2 };
/** The rings lie to the right of the circle, so it moves left by so many radii. */
const RINGS_SHIFT = 0.9;

/** The arrow reaches the circle at this |w|. */
const NORM_AT_CIRCLE = 6;
/** The handle of θ stays in view and beside the arrow, by so many radii. A press within `reach` pixels takes it. */
const THETA_HANDLE = { farthest: 1.35, beside: 0.5, reach: 22 };
/** Where the centre's letter is from the centre, in pixels. */
const CENTRE_LABEL = { along: 10, across: -11 };

/**
 * The colour of a unit's value.
 * @param {number} shade from -1 to 1
 */
export function shadeColour(shade) {
  return tint(colour(shade < 0 ? "data" : "sigmoid"), Math.abs(shade));
}

/** @param {number} shade */
export function bandColour(shade) {
  return shadeColour(STRONGEST_TINT * shade);
}

/**
 * @param {string} label
 * @param {number[]} shades
 * @returns {Key[]}
 */
export function shadeLegend(label, shades) {
  const keys = [{ label, colour: colour("sigmoid") }];
  if (shades.some((shade) => shade < 0)) {
    keys.push({ label: "below 0", colour: colour("data") });
  }
  return keys;
}

/**
 * A square in which the unit circle is drawn about the origin.
 * @param {number} width
 * @param {{size: number, span: number}} view
 */
function square(width, view) {
  const size = Math.min(width, view.size);
  const svg = emptySvg(size, size);
  // A nested svg clips, and survives a download as a clip path's ID might not.
  const clipped = add(svg, "svg", { width: size, height: size });
  const origin = add(clipped, "g", { transform: `translate(${size / 2},${size / 2})` });
  return { svg, size, radius: size / view.span, origin };
}

/**
 * Adds a circle whose centre is on the horizontal axis.
 * @param {Element} group
 * @param {Attributes} attributes
 */
function addRing(group, attributes) {
  add(group, "circle", { cx: 0, fill: "none", ...attributes });
}

/**
 * Adds a band for each level, and for every other level the ring about the centre that meets it on the circle.
 * @param {Element} group with w pointing to the right
 * @param {Part} part
 * @param {{size: number, radius: number}} square
 */
function addLevels(group, { levels, shades }, { size, radius }) {
  const starts = [-size, ...levels.map((level) => Math.max(level.height * radius, -size))];
  for (const [i, x] of starts.entries()) {
    add(group, "rect", { x, y: -size, width: 2 * size, height: 2 * size, fill: bandColour(shades[i]) });
  }
  for (const [i, { distance }] of levels.entries()) {
    if (i % 2 === 0 && distance !== null) {
      addRing(group, { cx: radius, r: distance * radius, stroke: colour("gaussian"), "stroke-opacity": 0.8 });
    }
  }
}

/**
 * @param {Part} part
 * @param {State} state
 * @param {number} width
 * @returns {Drawing}
 */
export function circle(part, { angle, norm, radius: inputLength = 1 }, width) {
  const { levels, shades, facts } = part;
  const { svg, size, radius, origin } = square(width, CIRCLE_VIEW);
  const ink = colour("ink");
  const arrowLength = (norm / NORM_AT_CIRCLE) * radius;
  const rotated = add(origin, "g", { transform: `rotate(${-angle})` });
  addLevels(rotated, part, { size, radius });
  addRing(rotated, { r: radius, stroke: ink, "stroke-width": 2 });
  if (inputLength !== 1) {
    addRing(rotated, { r: inputLength * radius, stroke: ink, "stroke-dasharray": "3 4" });
  }
  add(rotated, "path", { d: `M0,0H${arrowLength}`, stroke: ink, "stroke-width": 2 });

  // Letters stay upright, so they are placed along and across w, and not rotated with it.
  const cos = Math.cos((angle * Math.PI) / HALF_TURN);
  const sin = Math.sin((angle * Math.PI) / HALF_TURN);
  /** @type {(along: number, across: number) => {x: number, y: number}} */
  const place = (along, across) => ({ x: along * cos - across * sin, y: -along * sin - across * cos });
  const centre = place(radius, 0);
  add(origin, "circle", { cx: centre.x, cy: centre.y, r: 4.5, fill: colour("gaussian") });
  addText(origin, "t", { ...place(radius + CENTRE_LABEL.along, CENTRE_LABEL.across), ...CENTRED, "font-size": 14 });
  const middleHeight = clamp(levels[MIDDLE_LEVEL].height, -THETA_HANDLE.farthest, THETA_HANDLE.farthest);
  const thetaHandle = place(middleHeight * radius, THETA_HANDLE.beside * radius);
  addHandle(origin, "θ", thetaHandle.x, thetaHandle.y);
  const arrowTip = place(arrowLength, 0);
  addHandle(origin, "w", arrowTip.x, arrowTip.y);

  /** @type {Drawing["grab"]} */
  const grab = ([startX, startY]) => {
    const fromHandle = Math.hypot(startX - size / 2 - thetaHandle.x, startY - size / 2 - thetaHandle.y);
    /** @returns {State} */
    return ([pixelX, pixelY]) => {
      const x = (pixelX - size / 2) / radius;
      const y = (size / 2 - pixelY) / radius;
      if (fromHandle < THETA_HANDLE.reach) {
        return { theta: -norm * (x * cos + y * sin) };
      }
      return { angle: (Math.atan2(y, x) * HALF_TURN) / Math.PI, norm: NORM_AT_CIRCLE * Math.hypot(x, y) };
    };
  };
  const legend = [
    ...shadeLegend(`the ${facts.name}’s levels`, shades),
    { label: "rings around t", colour: colour("gaussian"), hollow: true },
  ];
  return { svg, legend, table: () => levels, grab };
}

/**
 * Two Gaussians that agree on the circle.
 * @param {Part} part
 * @param {State} _state
 * @param {number} width
 * @returns {Drawing}
 */
export function rings(part, _state, width) {
  const { svg, radius, origin } = square(width, RINGS_VIEW);
  const original = { label: "the Gaussian", colour: colour("gaussian"), dashes: null };
  const twin = { label: "its twin", colour: colour("data"), dashes: "4 3" };
  const shifted = add(origin, "g", { transform: `translate(${-RINGS_SHIFT * radius},0)` });
  addRing(shifted, { r: radius, stroke: colour("ink"), "stroke-width": 2 });
  for (const ring of part.rings) {
    const { colour: stroke, dashes } = ring.stretched ? twin : original;
    const cx = ring.centre * radius;
    addRing(shifted, { cx, r: ring.radius * radius, stroke, "stroke-width": 1.5, "stroke-dasharray": dashes });
    add(shifted, "circle", { cx, r: 3, stroke, fill: stroke });
  }
  return { svg, legend: [original, twin], table: () => part.rings };
}
