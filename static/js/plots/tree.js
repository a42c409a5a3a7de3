// The region tree, as an indented list with the units that carry each region. Lengths are in pixels.

import { colour } from "../colours.js";
import { shorten, shortenAll, WIDE_CHARACTER_WIDTH } from "../labels.js";
import { add, addBadge, addText, CENTRED, emptySvg } from "../svg.js";

/** @import {Drawing, Region, Regions} from "../types.js" */

/**
 * @typedef {{region: Region, depth: number, x: number, y: number, parent?: Row}} Row
 * @typedef {{share: number, value: number, units: number}} Columns Where each column after the first starts.
 */

/** A phone scales the drawing down. */
const LEAST_WIDTH = 480;
const ROW_HEIGHT = 28;

/** The columns of shares and values start at these shares of the width. That of the units takes the end. */
const COLUMNS = { share: 0.44, value: 0.61, unitsWidth: 0.17, leastUnitsWidth: 84 };
/** A level is indented by one part in so many of the width, up to `most`. */
const INDENT = { root: 12, parts: 40, most: 26 };
const BRANCH_CORNER = 6;
/** A rule starts `dx` after its node, and with the gap after it takes `margins` from its room. */
const RULE = { dx: 15, margins: 20 };
/** A bar has its percentage `labelGap` after it, and leaves `labelRoom` for that. */
const BAR = { height: 8, labelGap: 5, labelRoom: 52 };
/** A value is allowed so much for each character. Its heading has one character for so much of the whole width. */
const VALUE = { characterWidth: 7, widthPerHeadingCharacter: 40 };
const BADGES = { dx: 10, spacing: 25 };

/** A leaf, which has a name, stands out from the splits above it. */
const LEAF = { colourName: "ink", radius: 9, barOpacity: 0.9 };
const SPLIT = { colourName: "muted", radius: 3.5, barOpacity: 0.3 };

/**
 * Fits each region's typical value, such as "35% setosa", into some characters, and keeps the classes apart.
 * @param {Row[]} rows
 * @param {string[] | undefined} classes
 * @param {number} room
 */
function shortValues(rows, classes, room) {
  const values = rows.map((row) => row.region.label);
  if (!classes) {
    return values.map((value) => shorten(value, room));
  }
  const shortClasses = shortenAll(classes, room - "100% ".length);
  const afterPercentage = /(?<=% ).*/s;
  return values.map((value) => value.replace(afterPercentage, (name) => shortClasses[classes.indexOf(name)] ?? name));
}

/**
 * Splits a rule, such as "length ↑, not site = north", round the name in its first and strongest term.
 * @param {string} rule
 */
function firstTerm(rule) {
  const parts = rule.match(/^(?<not>not )?(?<name>.*?)(?<arrow> [↑↓])?(?<rest>, .*)?$/s)?.groups ?? {};
  const { not = "", name, arrow = "", rest } = parts;
  return { before: not, name, after: rest ? `${arrow}, …` : arrow };
}

/**
 * Fits each rule into the room before the next column. One that is too long keeps its first term.
 * @param {Row[]} rows
 * @param {number} nextColumn
 */
function shortRules(rows, nextColumn) {
  const rules = rows.map((row) => row.region.rule ?? "all rows");
  const terms = rules.map(firstTerm);
  const names = terms.map((term) => term.name);
  return rules.map((rule, i) => {
    const room = (nextColumn - rows[i].x - RULE.margins) / WIDE_CHARACTER_WIDTH;
    if (rule.length <= room) {
      return rule;
    }
    const { before, after } = terms[i];
    const shortNames = shortenAll(names, room - before.length - after.length);
    return before + shortNames[i] + after;
  });
}

/**
 * Gives each region a row below the headings, and its children the rows after it.
 * @param {Region[]} regions
 * @param {number} width
 */
function layOut(regions, width) {
  const indent = Math.min(INDENT.most, width / INDENT.parts);
  /** @type {Row[]} */
  const rows = [];
  /** @type {(region: Region, parent?: Row) => void} */
  const visit = (region, parent) => {
    const depth = parent ? parent.depth + 1 : 0;
    const top = ROW_HEIGHT * (rows.length + 1);
    const row = { region, depth, x: INDENT.root + depth * indent, y: top + ROW_HEIGHT / 2, parent };
    rows.push(row);
    for (const child of region.children ?? []) {
      visit(regions[child], row);
    }
  };
  visit(regions[0]);
  return rows;
}

/**
 * @param {Element} svg
 * @param {Columns} columns
 * @param {string} targetName
 */
function addHeadings(svg, columns, targetName) {
  const style = { y: ROW_HEIGHT / 2, fill: colour("muted"), "font-size": 11.5 };
  addText(svg, "Region", { x: 2, ...style });
  addText(svg, "Rows", { x: columns.share, ...style });
  addText(svg, targetName, { x: columns.value, ...style });
  addText(svg, "Carried by", { x: columns.units, ...style });
}

/**
 * Adds the line from each region down and across to its children, level by level.
 * @param {Element} svg
 * @param {Row[]} rows
 */
function addBranches(svg, rows) {
  const corner = `q0 ${BRANCH_CORNER} ${BRANCH_CORNER} ${BRANCH_CORNER}`;
  for (const { x, y, parent } of d3.sort(rows, (row) => row.depth)) {
    if (!parent) {
      continue;
    }
    const d = `M${parent.x},${parent.y}V${y - BRANCH_CORNER}${corner}H${x}`;
    add(svg, "path", { d, fill: "none", stroke: colour("muted"), "stroke-opacity": 0.5 });
  }
}

/**
 * @param {Element} svg
 * @param {Columns} columns
 * @param {Row} row
 * @param {{rule: string, value: string}} texts shortened to fit
 */
function addRow(svg, columns, { region, x, y }, texts) {
  const { name, rule = "", share, units } = region;
  const style = name ? LEAF : SPLIT;
  const fill = colour(style.colourName);
  add(svg, "circle", { cx: x, cy: y, r: style.radius, fill });
  if (name) {
    addText(svg, name, { x, y, ...CENTRED, fill: colour("panel"), "font-size": 11, "font-weight": 650 });
  }
  const ruleText = addText(svg, texts.rule, { x: x + RULE.dx, y, fill });
  const tooltip = add(ruleText, "title");
  tooltip.textContent = rule;

  const barWidth = share * (columns.value - columns.share - BAR.labelRoom);
  const bar = { x: columns.share, y: y - BAR.height / 2, width: barWidth, height: BAR.height, rx: 2 };
  add(svg, "rect", { ...bar, fill: colour("data"), opacity: style.barOpacity });
  const percentage = d3.format(".0%")(share);
  addText(svg, percentage, { x: columns.share + barWidth + BAR.labelGap, y, fill: colour("muted"), "font-size": 11 });

  addText(svg, texts.value, { x: columns.value, y, fill });
  if (!name) {
    return;
  }
  for (const [i, unit] of units.entries()) {
    addBadge(svg, unit, columns.units + BADGES.dx + BADGES.spacing * i, y);
  }
}

/** @param {Row} row */
function tableRow({ region, depth }) {
  const { name, rule, share, label, gain } = region;
  const units = region.units.map((unit) => unit.number).join(" ");
  return { region: name, depth, rule, share, typical: label, gain, units };
}

/**
 * @param {Regions} regions
 * @param {number} availableWidth
 * @returns {Drawing}
 */
export function tree({ nodes, target }, availableWidth) {
  const width = Math.max(availableWidth, LEAST_WIDTH);
  const columns = {
    share: COLUMNS.share * width,
    value: COLUMNS.value * width,
    units: width - Math.max(COLUMNS.leastUnitsWidth, COLUMNS.unitsWidth * width),
  };
  const rows = layOut(nodes, width);
  const rules = shortRules(rows, columns.share);
  const values = shortValues(rows, target.levels, (columns.units - columns.value) / VALUE.characterWidth);

  const svg = emptySvg(width, ROW_HEIGHT * (rows.length + 1));
  svg.style.fontSize = "12.5px";
  addHeadings(svg, columns, shorten(target.label, width / VALUE.widthPerHeadingCharacter));
  addBranches(svg, rows);
  for (const [i, row] of rows.entries()) {
    addRow(svg, columns, row, { rule: rules[i], value: values[i] });
  }
  return { svg, table: () => rows.map(tableRow) };
}
