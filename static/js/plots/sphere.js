// A unit's levels as caps on a sphere that can be turned. Angles are in degrees.

import { clamp } from "../arrays.js";
import { colour } from "../colours.js";
import { add, addHandle, emptySvg } from "../svg.js";
import { bandColour, HALF_TURN, MIDDLE_LEVEL, shadeLegend } from "./circle.js";

/** @import {GeoPermissibleObjects, GeoProjection} from "d3" */
/** @import {Drawing, Part, State} from "../types.js" */
/** @typedef {[number, number]} Point A longitude and a latitude, or an x and a y in pixels. */

/** The drawing is a square of at most `size` pixels, and the sphere's radius is a share of that. */
const VIEW = { size: 330, radius: 0.44 };
/** A cap of half a turn would have no edge to draw. The edge has a point at each step. */
const CAP = { widest: 179.9, step: 4 };
export const GRATICULE_STEP = 30;

/** The handle of θ keeps within these angles of t, so that it covers neither t nor the point opposite. */
const THETA_HANDLE = { nearest: 16, farthest: 170 };
/** A press within so many pixels takes a handle. */
const HANDLE_REACH = 18;
/** A drag elsewhere turns the sphere. */
export const PIXELS_PER_DEGREE = 2;

/**
 * @param {Point} centre
 * @param {number} angle
 */
function cap(centre, angle) {
  return d3.geoCircle().center(centre).radius(Math.min(angle, CAP.widest)).precision(CAP.step)();
}

/**
 * Brings a longitude to between -180 and 180.
 * @param {number} longitude
 */
export function wrap(longitude) {
  const turn = 2 * HALF_TURN;
  const positive = longitude + (2 * turn + HALF_TURN); // The remainder of a negative number is negative.
  return (positive % turn) - HALF_TURN;
}

/**
 * Adds a cap for each level, with an outline on every other one, and then the sphere's own lines.
 * @param {Element} svg
 * @param {GeoProjection} projection
 * @param {Part} part
 * @param {Point} centre
 */
function addSphere(svg, projection, { levels, shades }, centre) {
  /** @type {(shape: GeoPermissibleObjects, attributes: import("../svg.js").Attributes) => void} */
  const addShape = (shape, attributes) => {
    add(svg, "path", { d: d3.geoPath(projection)(shape), fill: "none", ...attributes });
  };
  addShape({ type: "Sphere" }, { fill: bandColour(shades[0]) });
  for (const [i, level] of levels.entries()) {
    if (level.angle === 0) {
      break;
    }
    const shape = cap(centre, level.angle);
    addShape(shape, { fill: bandColour(shades[i + 1]) });
    if (i % 2 === 0 && level.distance !== null) {
      addShape({ type: "LineString", coordinates: shape.coordinates[0] }, { stroke: colour("gaussian") });
    }
  }
  const graticule = d3.geoGraticule().step([GRATICULE_STEP, GRATICULE_STEP]);
  addShape(graticule(), { stroke: colour("muted"), "stroke-opacity": 0.25 });
  addShape({ type: "Sphere" }, { stroke: colour("ink"), "stroke-width": 2 });
}

/**
 * Returns the handles on the side that faces the viewer. That of θ is where the middle level comes nearest.
 * @param {Part["levels"]} levels
 * @param {Point} centre
 * @param {Point} viewer
 */
function visibleHandles(levels, centre, viewer) {
  /** @param {Point} point */
  const fromViewer = (point) => d3.geoDistance(point, viewer);
  const angle = clamp(levels[MIDDLE_LEVEL].angle, THETA_HANDLE.nearest, THETA_HANDLE.farthest);
  const edge = /** @type {Point[]} */ (cap(centre, angle).coordinates[0]);
  const handles = [
    { label: "θ", point: d3.least(edge, fromViewer) ?? centre },
    { label: "t", point: centre },
  ];
  return handles.filter(({ point }) => fromViewer(point) < Math.PI / 2);
}

/**
 * @param {Part} part
 * @param {State} state
 * @param {number} width
 * @returns {Drawing}
 */
export function sphere(part, { angle, tilt, spin, pitch, norm }, width) {
  const { levels, shades, facts } = part;
  const size = Math.min(width, VIEW.size);
  const svg = emptySvg(size, size);
  const projection = d3
    .geoOrthographic()
    .translate([size / 2, size / 2])
    .scale(VIEW.radius * size)
    .rotate([-spin, -pitch]);
  /** @type {Point} */
  const centre = [angle, tilt];
  addSphere(svg, projection, part, centre);
  const handles = visibleHandles(levels, centre, [spin, pitch]).map(({ label, point }) => {
    const [x, y] = projection(point) ?? [0, 0];
    return { label, x, y };
  });
  for (const { label, x, y } of handles) {
    addHandle(svg, label, x, y);
  }

  /** @type {Drawing["grab"]} */
  const grab = ([startX, startY]) => {
    const held = handles.findLast(({ x, y }) => Math.hypot(x - startX, y - startY) < HANDLE_REACH)?.label;
    /** @returns {State} */
    return ([x, y]) => {
      const [longitude, latitude] = projection.invert?.([x, y]) ?? centre;
      if (held === "t") {
        return { angle: longitude, tilt: latitude };
      }
      if (held === "θ") {
        return { theta: -norm * Math.cos(d3.geoDistance(centre, [longitude, latitude])) };
      }
      return { spin: wrap(spin - (x - startX) / PIXELS_PER_DEGREE), pitch: pitch + (y - startY) / PIXELS_PER_DEGREE };
    };
  };
  return { svg, legend: shadeLegend(`the ${facts.name}’s levels`, shades), table: () => levels, grab };
}
