// The region tree, as an indented list with the units that carry each region.

import { badge, blank, colour, shorten, text } from "../theme.js";

const ROW = 28;

/**
 * @param {import("../types.js").Regions} regions
 * @param {number} available
 * @returns {import("../types.js").Drawing}
 */
export function tree({ nodes, target }, available) {
  const width = Math.max(available, 480); // a phone scales it down
  const root = d3.hierarchy(nodes[0], (node) => node.children?.map((i) => nodes[i]));
  /** @type {(typeof root)[]} */
  const rows = [];
  root.eachBefore((row) => rows.push(row));
  const height = ROW * (rows.length + 1);
  const svg = blank(width, height).style("font-size", "12.5px");
  const canvas = /** @type {SVGSVGElement} */ (svg.node());
  const column = { share: 0.44 * width, value: 0.63 * width, units: width - Math.max(84, 0.17 * width) };
  /** @param {typeof root} row */
  const place = (row) => [12 + row.depth * Math.min(26, width / 40), ROW * (rows.indexOf(row) + 1.5)];
  for (const [label, x] of Object.entries({
    Region: 2,
    Rows: column.share,
    [shorten(target.label, width / 40)]: column.value,
    "Carried by": column.units,
  })) {
    text(canvas, label, x, ROW / 2, "start", colour("muted")).attr("font-size", 11.5);
  }
  for (const { source, target: child } of root.links()) {
    const [x, y] = place(child);
    svg
      .append("path")
      .attr("d", `M${place(source)}V${y - 6}q0 6 6 6H${x}`)
      .attr("fill", "none")
      .attr("stroke", colour("muted"))
      .attr("stroke-opacity", 0.5);
  }
  for (const row of rows) {
    const [x, y] = place(row);
    const { name, rule, share, label, units } = row.data;
    const ink = colour(name ? "ink" : "muted");
    svg
      .append("circle")
      .attr("cx", x)
      .attr("cy", y)
      .attr("r", name ? 9 : 3.5)
      .attr("fill", ink);
    if (name) text(canvas, name, x, y, "middle", colour("panel")).attr("font-size", 11).attr("font-weight", 650);
    text(canvas, shorten(rule ?? "all rows", (column.share - x - 20) / 6.6), x + 15, y, "start", ink)
      .append("title")
      .text(rule ?? "");
    const bar = share * (column.value - column.share - 52);
    svg
      .append("rect")
      .attr("x", column.share)
      .attr("y", y - 4)
      .attr("width", bar)
      .attr("height", 8)
      .attr("rx", 2)
      .attr("fill", colour("data"))
      .attr("opacity", name ? 0.9 : 0.3);
    text(canvas, d3.format(".0%")(share), column.share + bar + 5, y, "start", colour("muted")).attr("font-size", 11);
    text(canvas, shorten(label, (column.units - column.value) / 7), column.value, y, "start", ink);
    for (const [i, unit] of units.entries()) if (name) badge(canvas, unit, column.units + 10 + 25 * i, y);
  }
  const table = () =>
    rows.map(({ data, depth }) => {
      const { name, rule, share, label, gain, units } = data;
      return {
        region: name,
        depth,
        rule,
        share,
        typical: label,
        gain,
        units: units.map((unit) => unit.number).join(" "),
      };
    });
  return { svg: canvas, table };
}
