// Draws SVG elements directly, for what Plot has no mark for. Lengths are in pixels.

import { colour, unitColour } from "./colours.js";

/** @import {UnitRef} from "./types.js" */
/** @typedef {Record<string, string | number | null | undefined>} Attributes One without a value is left out. */

export const FONT = "11px Inter, system-ui, sans-serif";

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 */
export function svgElement(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  return element;
}

/**
 * Adds an element to a drawing, and returns it.
 * @param {Element} parent
 * @param {string} tag
 * @param {Attributes} [attributes]
 */
export function add(parent, tag, attributes) {
  return parent.appendChild(svgElement(tag, attributes));
}

/**
 * Adds a text whose middle line is at its y, and returns it.
 * @param {Element} parent
 * @param {string} content
 * @param {{x: number, y: number} & Attributes} attributes
 */
export function addText(parent, content, attributes) {
  const text = add(parent, "text", { dy: "0.35em", "text-anchor": "start", fill: colour("ink"), ...attributes });
  text.textContent = content;
  return text;
}

/** The attribute that centres a text on its x. */
export const CENTRED = { "text-anchor": "middle" };

/** Returns the attributes that outline a text in the background's colour, so that it can be read on anything. */
export function halo() {
  return { stroke: colour("panel"), "stroke-width": 3, "paint-order": "stroke" };
}

/**
 * @param {number} width
 * @param {number} height
 */
export function emptySvg(width, height) {
  const style = `max-width: 100%; height: auto; font: ${FONT}`;
  return svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, style });
}

/** @param {Element} svg */
export function sizeOf(svg) {
  return { width: Number(svg.getAttribute("width")), height: Number(svg.getAttribute("height")) };
}

/**
 * Makes a drawing taller, and leaves what it holds in place.
 * @param {Element} svg
 * @param {number} height
 */
export function setHeight(svg, height) {
  setAttributes(svg, { height, viewBox: `0 0 ${sizeOf(svg).width} ${height}` });
}

const BADGE = { height: 17, digitWidth: 6.5, padding: 5, squareCorner: 4 };

/**
 * Adds a unit's numbered badge, which is round if the unit is radial and otherwise square.
 * @param {Element} parent
 * @param {UnitRef} unit
 * @param {number} x
 * @param {number} y
 */
export function addBadge(parent, unit, x, y) {
  const number = String(unit.number);
  const { height } = BADGE;
  const width = Math.max(height, BADGE.digitWidth * number.length + BADGE.padding);
  const group = add(parent, "g", { "data-unit": number, transform: `translate(${x},${y})` });
  add(group, "rect", {
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    rx: unit.radial ? height / 2 : BADGE.squareCorner,
    fill: unitColour(unit),
    stroke: colour("panel"),
  });
  const fill = colour(`on-${unit.family}`) || colour("panel");
  addText(group, number, { x: 0, y: 0, ...CENTRED, fill, "font-size": 10, "font-weight": 650 });
}

/** A handle's letter is raised by this much, so that it looks centred. */
const HANDLE_LETTER_LIFT = 0.5;

/**
 * Adds something to drag.
 * @param {Element} parent
 * @param {string} label
 * @param {number} x
 * @param {number} y
 */
export function addHandle(parent, label, x, y) {
  add(parent, "circle", { "data-handle": label, cx: x, cy: y, r: 11, fill: colour("ink"), stroke: colour("panel") });
  addText(parent, label, { x, y: y - HANDLE_LETTER_LIFT, ...CENTRED, fill: colour("panel"), "font-size": 13 });
}
