// The unit-by-input heat map.

import { shortenAll } from "../labels.js";
import { colour, labelMargin, ofUnit, plot, unitColour } from "../theme.js";

/**
 * @param {import("../types.js").Units} view
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function usage({ usage: { units, inputs, parts } }, width) {
  const cells = units.flatMap((unit, u) =>
    inputs.map((input, i) => ({ unit: unit.number, family: unit.family, input, part: parts[u][i] })),
  );
  const marginLeft = labelMargin(inputs, Math.min(170, width / 3));
  const short = shortenAll(inputs, marginLeft / 6.6 - 2);
  const shades = new Map(units.map((unit) => [unit.family, d3.interpolateRgb(colour("wash"), unitColour(unit))]));
  const svg = plot({
    width: Math.min(width, marginLeft + 14 + 64 * units.length),
    height: 44 + inputs.length * (inputs.length > 14 ? 14 : 22),
    marginLeft,
    marginTop: 4,
    x: {
      type: "band",
      label: "unit",
      tickSize: 0,
      padding: 0.06,
      ticks: units.map((unit) => unit.number).filter((n) => width > 600 || units.length < 13 || n % 2),
    },
    y: {
      domain: inputs,
      label: null,
      tickSize: 0,
      padding: 0.1,
      tickFormat: (_, i) => short[i],
    },
    marks: [
      Plot.cell(cells, {
        x: "unit",
        y: "input",
        rx: 3,
        fill: (cell) => shades.get(cell.family)?.(cell.part),
        title: (cell) => `unit ${cell.unit}, ${cell.input}: ${d3.format(".0%")(cell.part)}`,
        render: ofUnit((i) => cells[i].unit),
      }),
    ],
  });
  return { svg, table: () => cells };
}
