// The region tree, as an indented list with the units that carry each region.

import { shorten, shortenAll } from "../labels.js";
import { badge, blank, colour, text } from "../theme.js";

const ROW = 28;

/**
 * Fits each node's typical value, such as "35% setosa", into some characters, and keeps the classes apart.
 * @param {import("../types.js").Regions["nodes"]} nodes
 * @param {string[] | undefined} classes
 * @param {number} room
 */
function typicalValues(nodes, classes, room) {
  if (!classes) return nodes.map((node) => shorten(node.label, room));
  const short = shortenAll(classes, room - "100% ".length);
  return nodes.map(({ label }) => label.replace(/(?<=% ).*/s, (name) => short[classes.indexOf(name)] ?? name));
}

/**
 * Fits each rule, such as "length ↑, not site = north", into its room. One that is too long keeps its first and
 * strongest term, with that term's arrow.
 * @param {string[]} rules
 * @param {number[]} rooms
 */
function shortRules(rules, rooms) {
  const terms = rules.map(
    (rule) => rule.match(/^(?<not>not )?(?<name>.*?)(?<arrow> [↑↓])?(?<rest>, .*)?$/s)?.groups ?? {},
  );
  const names = terms.map((term) => term.name);
  return rules.map((rule, i) => {
    if (rule.length <= rooms[i]) return rule;
    const { not = "", arrow = "", rest } = terms[i];
    const ending = arrow + (rest ? ", …" : "");
    return not + shortenAll(names, rooms[i] - not.length - ending.length)[i] + ending;
  });
}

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
  const column = { share: 0.44 * width, value: 0.61 * width, units: width - Math.max(84, 0.17 * width) };
  /** @param {typeof root} row */
  const place = (row) => [12 + row.depth * Math.min(26, width / 40), ROW * (rows.indexOf(row) + 1.5)];
  const headings = [
    { label: "Region", x: 2 },
    { label: "Rows", x: column.share },
    { label: shorten(target.label, width / 40), x: column.value },
    { label: "Carried by", x: column.units },
  ];
  for (const { label, x } of headings) {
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
  const nodesInOrder = rows.map((row) => row.data);
  const labels = typicalValues(nodesInOrder, target.levels, (column.units - column.value) / 7);
  const rooms = rows.map((row) => (column.share - place(row)[0] - 20) / 6.6);
  const rules = shortRules(
    nodesInOrder.map((node) => node.rule ?? "all rows"),
    rooms,
  );
  for (const [index, row] of rows.entries()) {
    const [x, y] = place(row);
    const { name, rule, share, units } = row.data;
    const ink = colour(name ? "ink" : "muted");
    svg
      .append("circle")
      .attr("cx", x)
      .attr("cy", y)
      .attr("r", name ? 9 : 3.5)
      .attr("fill", ink);
    if (name) text(canvas, name, x, y, "middle", colour("panel")).attr("font-size", 11).attr("font-weight", 650);
    text(canvas, rules[index], x + 15, y, "start", ink)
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
    text(canvas, labels[index], column.value, y, "start", ink);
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
