// Rows of three features on their way through a normalisation, from a viewpoint that can be turned. Angles are in degrees.

import { colour } from "../colours.js";
import { add, addText, CENTRED, emptySvg, halo } from "../svg.js";
import { HALF_TURN, shadeColour, shadeLegend } from "./circle.js";
import { GRATICULE_STEP, PIXELS_PER_DEGREE, wrap } from "./sphere.js";

/** @import {Cloud, Drawing, Part, State} from "../types.js" */
/** @import {Attributes} from "../svg.js" */
/** @typedef {"raw" | "centred" | "scaled"} Stage */
/** @typedef {(point: number[]) => {x: number, y: number, depth: number}} Camera Gives pixels, and nearness to the viewer. */

/** The drawing is a square of at most `size` pixels, which is `span` units of a feature wide. */
const VIEW = { size: 340, span: 5.8 };
/** The axes end at so many units, and their names a little beyond. */
const AXIS = { end: 2.55, name: 2.75 };
const AXIS_NAMES = ["x₁", "x₂", "x₃"];
/** The plane is drawn as a disc of so many times the sphere's radius. */
const PLANE_REACH = 1.42;
/** A dot's radius in pixels, and what it gains for each unit that it is nearer. */
const DOT = { radius: 3.6, growth: 0.55 };
/** A dot behind the sphere is paler. */
const HIDDEN_OPACITY = 0.4;
const CENTRE = { radius: 5.5, labelX: 12, labelY: -11 };

/** @type {Partial<Record<Stage, Stage>>} */
const STAGE_BEFORE = { centred: "raw", scaled: "centred" };

/**
 * An orthographic view in which the third axis points up.
 * @param {State} state
 * @param {number} size
 * @returns {Camera}
 */
function cameraOf({ azimuth, elevation }, size) {
  const turn = (azimuth * Math.PI) / HALF_TURN;
  const pitch = (elevation * Math.PI) / HALF_TURN;
  const pixels = size / VIEW.span;
  return ([first, second, third]) => {
    const towards = first * Math.cos(turn) + second * Math.sin(turn);
    const right = second * Math.cos(turn) - first * Math.sin(turn);
    const up = third * Math.cos(pitch) - towards * Math.sin(pitch);
    const depth = towards * Math.cos(pitch) + third * Math.sin(pitch);
    return { x: size / 2 + pixels * right, y: size / 2 - pixels * up, depth };
  };
}

/**
 * @param {Camera} camera
 * @param {number[][]} points
 */
function pathThrough(camera, points) {
  const places = points.map(camera).map(({ x, y }) => `${x},${y}`);
  return `M${places.join("L")}`;
}

/**
 * @param {Element} svg
 * @param {Camera} camera
 */
function addAxes(svg, camera) {
  for (const [axis, name] of AXIS_NAMES.entries()) {
    /** @param {number} length */
    const along = (length) => AXIS_NAMES.map((_, j) => (j === axis ? length : 0));
    const d = pathThrough(camera, [along(-AXIS.end), along(AXIS.end)]);
    add(svg, "path", { d, stroke: colour("muted"), "stroke-opacity": 0.45 });
    const { x, y } = camera(along(AXIS.name));
    addText(svg, name, { x, y, ...CENTRED, ...halo(), fill: colour("muted"), "font-size": 13 });
  }
}

/** @returns {Attributes} */
function wash() {
  return { fill: colour("gaussian"), "fill-opacity": 0.08 };
}

/** @returns {Attributes} */
function outline() {
  return { stroke: colour("ink"), "stroke-width": 1.5 };
}

/**
 * Adds the plane of a LayerNorm's centred rows, and the circle on it once they are scaled.
 * @param {Element} svg
 * @param {Camera} camera
 * @param {number[][]} rim
 * @param {Stage} stage
 */
function addPlane(svg, camera, rim, stage) {
  const edge = rim.map((point) => point.map((value) => PLANE_REACH * value));
  add(svg, "path", {
    d: `${pathThrough(camera, edge)}Z`,
    ...wash(),
    stroke: colour("gaussian"),
    "stroke-opacity": 0.3,
  });
  if (stage === "scaled") {
    add(svg, "path", { d: `${pathThrough(camera, rim)}Z`, fill: "none", ...outline() });
  }
}

/**
 * Adds an RMSNorm's sphere, as the camera sees it.
 * @param {Element} svg
 * @param {State} state
 * @param {number} size
 * @param {number} radius
 */
function addSphere(svg, { azimuth, elevation }, size, radius) {
  const projection = d3
    .geoOrthographic()
    .translate([size / 2, size / 2])
    .scale((radius * size) / VIEW.span)
    .rotate([-azimuth, -elevation]);
  const path = d3.geoPath(projection);
  const graticule = d3.geoGraticule().step([GRATICULE_STEP, GRATICULE_STEP]);
  add(svg, "path", { d: path({ type: "Sphere" }), ...wash(), ...outline() });
  add(svg, "path", { d: path(graticule()), fill: "none", stroke: colour("gaussian"), "stroke-opacity": 0.35 });
}

/**
 * Adds a dot for each row, the nearest last, with a line from where it was. On a sphere such lines would hide the shape.
 * @param {Element} svg
 * @param {Camera} camera
 * @param {Cloud} cloud
 * @param {Stage} stage
 */
function addRows(svg, camera, { rows, rim }, stage) {
  const before = STAGE_BEFORE[stage];
  if (before && rim) {
    const moves = rows.map((row) => pathThrough(camera, [row[before], row[stage]]));
    add(svg, "path", { d: moves.join(""), stroke: colour("muted"), "stroke-opacity": 0.22 });
  }
  const isOnSphere = stage === "scaled" && !rim;
  const dots = rows.map((row) => ({ ...camera(row[stage]), shade: row.shade }));
  const group = add(svg, "g", { class: "rows", stroke: colour("muted"), "stroke-width": 0.7 });
  for (const { x, y, depth, shade } of d3.sort(dots, (dot) => dot.depth)) {
    const opacity = isOnSphere && depth < 0 ? HIDDEN_OPACITY : null;
    add(group, "circle", { cx: x, cy: y, r: DOT.radius + DOT.growth * depth, fill: shadeColour(shade), opacity });
  }
}

/**
 * @param {Element} svg
 * @param {{x: number, y: number}} place
 */
function addCentre(svg, { x, y }) {
  add(svg, "circle", { cx: x, cy: y, r: CENTRE.radius, fill: colour("gaussian"), stroke: colour("panel") });
  addText(svg, "t", { x: x + CENTRE.labelX, y: y + CENTRE.labelY, ...CENTRED, ...halo(), "font-size": 15 });
}

/**
 * The rows at one stage. A drag turns the view of all three.
 * @param {Stage} stage
 * @returns {(part: Part, state: State, width: number) => Drawing}
 */
export function cloudAt(stage) {
  return ({ cloud, facts }, state, width) => {
    const size = Math.min(width, VIEW.size);
    const svg = emptySvg(size, size);
    const camera = cameraOf(state, size);
    if (cloud.rim && stage !== "raw") {
      addPlane(svg, camera, cloud.rim, stage);
    } else if (stage === "scaled") {
      addSphere(svg, state, size, cloud.radius);
    }
    addAxes(svg, camera);
    addRows(svg, camera, cloud, stage);
    if (stage === "scaled") {
      addCentre(svg, camera(cloud.centre));
    }

    /** @type {Drawing["grab"]} */
    const grab =
      ([startX, startY]) =>
      ([x, y]) => ({
        azimuth: wrap(state.azimuth - (x - startX) / PIXELS_PER_DEGREE),
        elevation: state.elevation + (y - startY) / PIXELS_PER_DEGREE,
      });
    const table = () =>
      cloud.rows.map((row) => {
        const [x1, x2, x3] = row[stage];
        return { x1, x2, x3, value: row.value };
      });
    const shades = cloud.rows.map((row) => row.shade);
    return { svg, legend: shadeLegend(`the ${facts.name}’s value`, shades), table, grab };
  };
}
