// Runs the explorer: the form is its state, the server computes each section, and the address follows.

import { fetchUntilAnswered, RETRY_MILLISECONDS } from "./connection.js";
import { show } from "./figure.js";
import { circle, rings } from "./plots/circle.js";
import { errorSurface, gapMap } from "./plots/gap-map.js";
import { lines } from "./plots/lines.js";
import { sphere } from "./plots/sphere.js";
import { refusalSentence } from "./sentence.js";
import { darkMode } from "./theme.js";

/** @import {Drawing, Part, State} from "./types.js" */

/** @type {Record<string, (part: Part, state: State, width: number) => Drawing>} */
const VIEWS = {
  circle,
  sphere,
  rings,
  map: gapMap,
  ...Object.fromEntries([3, 4, 5].map((count) => [`surface${count}`, errorSurface(count)])),
};

/** How long a section may lag behind the sliders before it is marked. An answer takes a small part of this. */
const PATIENCE_MILLISECONDS = 400;

const form = /** @type {HTMLFormElement} */ (document.getElementById("explorer"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

/** @param {Record<string, number>} changes */
function change(changes) {
  for (const field of fields) if (field.name in changes) field.value = String(changes[field.name]);
  update();
}

/** One section. After its first drawing, it is kept up to date only while it can be seen. */
class Section {
  /** @type {Part | undefined} */
  part;
  /** The query string that part answers. */
  answered = "";
  /** Whether the sliders have left it behind. */
  stale = false;
  /** @type {Set<Element>} */
  visible = new Set();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.figures = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-view]")]);
    const watch = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const entry of entries) this.visible[entry.isIntersecting ? "add" : "delete"](entry.target);
      refresh();
    };
    const observer = new IntersectionObserver(watch);
    for (const watched of this.figures.length ? this.figures : [element]) observer.observe(watched);
  }

  /** @param {string} query */
  needs(query) {
    return (this.answered !== query || this.stale) && (this.visible.size > 0 || !this.part);
  }

  /**
   * Returns the server's refusal, if there is one.
   * @param {string} query
   */
  async load(query) {
    const sameForEveryState = Boolean(this.part?.surfaces);
    if (!sameForEveryState) {
      const answer = await fetchUntilAnswered(`/api/v1/explorer/${this.element.dataset.part}?${query}`);
      if (!answer.ok) return refusalSentence(answer);
      this.part = JSON.parse(answer.text);
    }
    this.answered = query;
    this.stale = false;
    return "";
  }

  /** Greys the plots and withdraws the figures in the text, which belong to other values of the sliders. */
  markStale() {
    this.stale = true;
    this.element.classList.add("stale");
    for (const fact of this.element.querySelectorAll("[data-fact]")) fact.textContent = "…";
  }

  draw() {
    const { part } = this;
    if (!part || this.stale) return;
    const state = Object.fromEntries(
      [...new URLSearchParams(this.answered)].map(([name, value]) => [name, Number(value)]),
    );
    const drawings = show(this.figures, (figure, width) => {
      const name = figure.dataset.view ?? "";
      return VIEWS[name]?.(part, state, width) ?? lines(part.lines[name], width);
    });
    for (const [i, { grab }] of drawings.entries()) if (grab) allowDragging(this.figures[i], grab);
    for (const fact of this.element.querySelectorAll("[data-fact]")) {
      fact.textContent = part.facts[fact.getAttribute("data-fact") ?? ""];
    }
    this.element.classList.remove("stale");
    this.element.dataset.drawn = this.answered;
  }
}

/**
 * The handlers are on the canvas, which outlives each drawing.
 * @param {HTMLElement} figure
 * @param {NonNullable<Drawing["grab"]>} grab
 */
function allowDragging(figure, grab) {
  const canvas = /** @type {HTMLElement} */ (figure.querySelector(".canvas"));
  canvas.classList.add("grabbable");
  canvas.onpointerdown = (down) => {
    /** @param {PointerEvent} event */
    const place = (event) => d3.pointer(event, canvas.firstElementChild);
    const move = grab(place(down));
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => change(move(place(event)));
    canvas.onlostpointercapture = () => Object.assign(canvas, { onpointermove: null });
    change(move(place(down)));
  };
}

const currentQuery = () => String(new URLSearchParams(fields.map((field) => [field.name, field.value])));

function markStaleSections() {
  const query = currentQuery();
  for (const section of sections) if (section.part && section.answered !== query) section.markStale();
}

let waiting = false;

/**
 * Loads the sections that need it, and draws them in one frame. Only one round is under way at a time, so no
 * answer overtakes another, and the states that come and go meanwhile are never asked for.
 */
async function refresh() {
  const query = currentQuery();
  const behind = sections.filter((section) => section.needs(query));
  if (waiting || !behind.length) return;
  waiting = true;
  const watchdog = setInterval(markStaleSections, PATIENCE_MILLISECONDS);
  const refusal = (await Promise.all(behind.map((section) => section.load(query)))).find(Boolean);
  d3.select(form)
    .select(".error")
    .text(refusal ?? "");
  for (const section of behind) section.draw();
  if (refusal) {
    markStaleSections();
    await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
  }
  clearInterval(watchdog);
  waiting = false;
  refresh();
}

let addressTimer = 0;

function update() {
  for (const field of fields) if (field.type === "range") field.nextElementSibling?.replaceChildren(field.value);
  refresh();
  if (!("inAddress" in form.dataset)) return;
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    const changed = fields.filter((field) => field.value !== field.dataset.default);
    history.replaceState(
      null,
      "",
      `?${new URLSearchParams(changed.map((field) => [field.name, field.value]))}${location.hash}`,
    );
  }, 150);
}

for (const formula of document.querySelectorAll(".tex")) {
  temml.render(formula.textContent, formula, { displayMode: formula.classList.contains("equation") });
}
const sections = [...form.querySelectorAll("[data-part]")].map(
  (element) => new Section(/** @type {HTMLElement} */ (element)),
);
const redraw = () => {
  for (const section of sections) section.draw();
};
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("resize", redraw);
darkMode.addEventListener("change", redraw);
