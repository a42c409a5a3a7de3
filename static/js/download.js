// Saves a plot as SVG or PNG, and its numbers as CSV.

import { colour } from "./colours.js";

/** @import {Drawing} from "./types.js" */

/** A browser does not say when it has read a file that it saves, so the file is kept this long. */
const KEEP_FILE_MILLISECONDS = 60_000;

/** A PNG has this many pixels for each on the screen, which is about 300 dpi at the same size. */
const PNG_SCALE = 3;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MILLISECONDS);
}

/**
 * Returns a plot's source, with the background that the page gives it.
 * @param {Element} svg
 */
function standalone(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  copy.style.background = colour("panel");
  return new XMLSerializer().serializeToString(copy);
}

/** @param {Drawing} drawing */
function asSvg({ svg }) {
  return new Blob([standalone(svg)], { type: "image/svg+xml" });
}

/** @param {Drawing} drawing */
async function asPng({ svg }) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(svg))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * Puts an apostrophe before text that a spreadsheet would run as a formula.
 * @param {unknown} cell
 */
function escapeFormula(cell) {
  const content = String(cell ?? "");
  const isFormula = /^[=+\-@]./.test(content) && Number.isNaN(Number(content));
  return isFormula ? `'${content}` : content;
}

/** @param {Drawing} drawing */
function asCsv({ table }) {
  const records = table();
  const header = [...new Set(records.flatMap(Object.keys))];
  const body = records.map((record) => header.map((column) => record[column]));
  const rows = [header, ...body].map((row) => row.map(escapeFormula));
  return new Blob([d3.csvFormatRows(rows), "\n"], { type: "text/csv" });
}

const FORMATS = { svg: asSvg, png: asPng, csv: asCsv };

/**
 * Returns a button for each format.
 * @param {string} title
 * @param {() => Drawing} currentDrawing
 */
export function downloadButtons(title, currentDrawing) {
  const group = document.createElement("div");
  group.className = "downloads";
  for (const [extension, encode] of Object.entries(FORMATS)) {
    const label = extension.toUpperCase();
    const button = document.createElement("button");
    button.type = "button";
    button.textContent = label;
    button.ariaLabel = `Download “${title}” as ${label}`;
    button.addEventListener("click", async () => {
      const file = await encode(currentDrawing());
      save(file, `${title}.${extension}`);
    });
    group.append(button);
  }
  return group;
}
