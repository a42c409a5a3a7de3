// The plane divided into regions, and into the units' territories.

import { colour, tint, unitColour } from "../colours.js";
import { add, addBadge, addText, CENTRED, halo } from "../svg.js";
import { gridTable, innermostPoint, labelledArea, plane, segmentLines, targetColours, targetLegend } from "./plane.js";

/** @import {Drawing, Region, Slice} from "../types.js" */

/** The colours of classes are strong, so their regions are translucent. */
const CLASS_OPACITY = 0.3;

/** A region has a badge for each `room` pixels of its width. With badges, its name moves up and they go below. */
const BADGES = { room: 42, spacing: 18, dy: 9, nameDy: -10 };

/** Territories take turns at several tints, so that neighbours of one colour can be told apart. */
const TERRITORY_TINTS = { strongest: 0.55, step: 0.11, count: 4 };

/**
 * Adds a region's name, and the badges of as many of its units as it has room for.
 * @param {Element} group
 * @param {Region} region
 * @param {[number, number]} place
 * @param {number} regionWidth
 */
function addRegionLabel(group, { name = "", units }, [x, y], regionWidth) {
  const shown = units.slice(0, Math.floor(regionWidth / BADGES.room));
  const nameY = shown.length > 0 ? y + BADGES.nameDy : y;
  const font = { "font-size": 14, "font-weight": 700 };
  addText(group, name, { x, y: nameY, ...CENTRED, ...font, ...halo(), "stroke-linejoin": "round" });
  for (const [i, unit] of shown.entries()) {
    const fromMiddle = i - (shown.length - 1) / 2;
    addBadge(group, unit, x + BADGES.spacing * fromMiddle, y + BADGES.dy);
  }
}

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {Drawing}
 */
export function regions(slice, width) {
  const present = new Set(slice.regions);
  const shade = targetColours(slice);
  const opacity = slice.classes ? CLASS_OPACITY : 1;
  const svg = plane(slice, width, {
    below(group, toPixels) {
      for (const leaf of present) {
        const fill = shade(slice.leaves[leaf].value);
        add(group, "path", { ...labelledArea(toPixels, slice.regions, leaf), fill, "fill-opacity": opacity });
      }
    },
    above(group, toPixels) {
      add(group, "path", {
        ...segmentLines(toPixels, slice.boundaries ?? []),
        stroke: colour("ink"),
        "stroke-width": 1.2,
      });
      for (const leaf of present) {
        const point = innermostPoint(slice.regions, leaf);
        if (!point) {
          continue;
        }
        const area = slice.regions.filter((other) => other === leaf).length;
        const widthIfSquare = (width * Math.sqrt(area)) / slice.size;
        addRegionLabel(group, slice.leaves[leaf], toPixels(...point), widthIfSquare);
      }
    },
  });
  const table = () => gridTable(slice, (i) => ({ region: slice.leaves[slice.regions[i]].name }));
  return { svg, legend: targetLegend(slice), table };
}

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {Drawing}
 */
export function territory(slice, width) {
  const owners = new Set(slice.territory);
  const present = slice.units.filter((unit) => owners.has(unit.number));
  const svg = plane(slice, width, {
    below(group, toPixels) {
      const { strongest, step, count } = TERRITORY_TINTS;
      for (const [i, unit] of present.entries()) {
        add(group, "path", {
          ...labelledArea(toPixels, slice.territory, unit.number),
          "data-unit": unit.number,
          fill: tint(unitColour(unit), strongest - step * (i % count)),
          stroke: colour("panel"),
          "stroke-width": 1.5,
        });
      }
    },
    above(group, toPixels) {
      for (const unit of present) {
        const point = innermostPoint(slice.territory, unit.number);
        if (point) {
          addBadge(group, unit, ...toPixels(...point));
        }
      }
    },
  });
  const colourOfKind = new Map(present.map((unit) => [unit.label, unitColour(unit)]));
  const legend = Array.from(colourOfKind, ([label, kindColour]) => ({ label, colour: kindColour }));
  const table = () => gridTable(slice, (i) => ({ unit: slice.territory[i] }));
  return { svg, legend, table };
}
