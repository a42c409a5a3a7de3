// The plane divided into regions, and into the units' territories.

import { badge, colour, text, unitColour } from "../theme.js";
import { fillLabel, gridTable, heartOf, plane, targetColours, targetLegend, trace } from "./plane.js";

/** @import {Drawing, Slice} from "../types.js" */

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {Drawing}
 */
export function regions(slice, width) {
  const present = [...new Set(slice.regions)];
  const shade = targetColours(slice);
  const svg = plane(slice, width, {
    below(group, at) {
      for (const leaf of present) {
        fillLabel(group, at, slice.regions, leaf)
          .attr("fill", shade(slice.leaves[leaf].value))
          .attr("fill-opacity", slice.classes ? 0.3 : 1);
      }
    },
    above(group, at) {
      trace(group, at, slice.boundaries ?? [])
        .attr("stroke", colour("ink"))
        .attr("stroke-width", 1.2);
      for (const leaf of present) {
        const heart = heartOf(slice.regions, leaf);
        if (!heart) continue;
        const [x, y] = at(...heart);
        const { name = "", units: carriers } = slice.leaves[leaf];
        const across = (width * Math.sqrt(slice.regions.filter((other) => other === leaf).length)) / slice.size;
        const units = carriers.slice(0, Math.floor(across / 42));
        text(group, name, x, units.length ? y - 10 : y, "middle")
          .attr("font-size", 14)
          .attr("font-weight", 700)
          .attr("stroke", colour("panel"))
          .attr("stroke-width", 3)
          .attr("stroke-linejoin", "round")
          .attr("paint-order", "stroke");
        for (const [i, unit] of units.entries()) badge(group, unit, x + 18 * (i - (units.length - 1) / 2), y + 9);
      }
    },
  });
  return {
    svg,
    legend: targetLegend(slice),
    table: () => gridTable(slice, (i) => ({ region: slice.leaves[slice.regions[i]].name })),
  };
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
    below(group, at) {
      for (const [i, unit] of present.entries()) {
        fillLabel(group, at, slice.territory, unit.number)
          .attr("data-unit", unit.number)
          .attr("fill", d3.interpolateRgb(colour("panel"), unitColour(unit))(0.55 - 0.11 * (i % 4)))
          .attr("stroke", colour("panel"))
          .attr("stroke-width", 1.5);
      }
    },
    above(group, at) {
      for (const unit of present) {
        const heart = heartOf(slice.territory, unit.number);
        if (heart) badge(group, unit, ...at(...heart));
      }
    },
  });
  const kinds = new Map(present.map((unit) => [unit.label, { label: unit.label, colour: unitColour(unit) }]));
  return { svg, legend: [...kinds.values()], table: () => gridTable(slice, (i) => ({ unit: slice.territory[i] })) };
}
