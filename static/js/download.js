// Saves a plot as SVG or PNG, and its numbers as CSV.

import { colour } from "./theme.js";

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {Element} svg */
function standalone(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  copy.style.background = colour("panel");
  return new XMLSerializer().serializeToString(copy);
}

/** @param {Element} svg */
async function png(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(svg))}`;
  await image.decode();
  const sharpness = 3; // about 300 dpi at the size on screen
  const canvas = new OffscreenCanvas(sharpness * image.width, sharpness * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * Text that a spreadsheet would run as a formula gets an apostrophe.
 * @param {unknown} cell
 */
function inert(cell) {
  const content = String(cell ?? "");
  return /^[=+\-@]./.test(content) && Number.isNaN(Number(content)) ? `'${content}` : content;
}

/** @param {Record<string, unknown>[]} rows */
function csv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return new Blob([d3.csvFormatRows(cells.map((row) => row.map(inert))), "\n"], { type: "text/csv" });
}

/**
 * Returns a button for each format.
 * @param {string} title
 * @param {() => import("./types.js").Drawing} current
 */
export function downloadButtons(title, current) {
  const formats = {
    svg: () => new Blob([standalone(current().svg)], { type: "image/svg+xml" }),
    png: () => png(current().svg),
    csv: () => csv(current().table()),
  };
  const group = Object.assign(document.createElement("div"), { className: "downloads" });
  for (const [format, make] of Object.entries(formats)) {
    const label = format.toUpperCase();
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    button.ariaLabel = `Download “${title}” as ${label}`;
    button.addEventListener("click", async () => save(await make(), `${title}.${format}`));
    group.append(button);
  }
  return group;
}
