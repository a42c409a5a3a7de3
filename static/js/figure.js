// Puts a drawing into its <figure>, with a legend and download buttons.

import { colour } from "./colours.js";
import { downloadButtons } from "./download.js";
import { CHARACTER_WIDTH, shortenAll } from "./labels.js";
import { add, addText, setAttributes, setHeight, sizeOf } from "./svg.js";

/** @import {Drawing, Key} from "./types.js" */

/** The layout of a legend, in pixels. An entry's padding holds its dot and the gap before the next entry. */
const LEGEND = { left: 8, top: 12, bottom: 10, lineHeight: 17, labelOffset: 9, entryPadding: 28, sideMargins: 24 };
/** The most characters in an entry of a legend. */
const LONGEST_KEY = 36;

/** @type {WeakMap<HTMLElement, Drawing>} */
const shown = new WeakMap();

/** @param {HTMLElement} figure */
export function canvasOf(figure) {
  return /** @type {HTMLElement} */ (figure.querySelector(".canvas"));
}

/**
 * Draws some figures, and returns their drawings. All are measured first, so that the page is laid out once.
 * @param {HTMLElement[]} figures
 * @param {(figure: HTMLElement, width: number) => Drawing} draw
 */
export function show(figures, draw) {
  const widths = figures.map((figure) => canvasOf(figure).clientWidth);
  const drawings = [];
  for (const [i, figure] of figures.entries()) {
    const drawing = draw(figure, widths[i]);
    const changedInPlace = drawing.svg.isConnected;
    if (!changedInPlace) {
      place(figure, drawing);
    }
    drawings.push(drawing);
  }
  return drawings;
}

/**
 * @param {HTMLElement} figure
 * @param {Drawing} drawing
 */
function place(figure, drawing) {
  const { svg, legend = [] } = drawing;
  const title = figure.dataset.title ?? "";
  if (legend.length > 0) {
    addLegend(svg, legend);
  }
  labelAsImage(svg, title);
  canvasOf(figure).replaceChildren(svg);
  if (!shown.has(figure)) {
    figure.append(downloadButtons(title, () => shown.get(figure) ?? drawing));
  }
  shown.set(figure, drawing);
}

/**
 * Makes a plot one image to a screen reader. Its numbers are in the CSV.
 * @param {Element} svg
 * @param {string} title
 */
function labelAsImage(svg, title) {
  setAttributes(svg, { role: "img", "aria-label": title });
  for (const part of svg.querySelectorAll("[aria-label]")) {
    part.removeAttribute("aria-label");
  }
}

/**
 * Draws the legend inside the SVG, below the plot, so that a download has it too.
 * @param {Element} svg
 * @param {Key[]} keys
 */
function addLegend(svg, keys) {
  const { width, height } = sizeOf(svg);
  const fullLabels = keys.map((key) => key.label);
  const labels = shortenAll(fullLabels, Math.min(LONGEST_KEY, (width - LEGEND.sideMargins) / CHARACTER_WIDTH));
  let x = LEGEND.left;
  let y = height + LEGEND.top;
  for (const [i, key] of keys.entries()) {
    const entryWidth = LEGEND.entryPadding + CHARACTER_WIDTH * labels[i].length;
    if (x > LEGEND.left && x + entryWidth > width) {
      x = LEGEND.left;
      y += LEGEND.lineHeight;
    }
    add(svg, "circle", { cx: x, cy: y, r: 4, stroke: key.colour, fill: key.hollow ? "none" : key.colour });
    addText(svg, labels[i], { x: x + LEGEND.labelOffset, y, fill: colour("muted") });
    x += entryWidth;
  }
  setHeight(svg, y + LEGEND.bottom);
}
