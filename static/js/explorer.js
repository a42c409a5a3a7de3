// Runs the explorer: the form is its state, the server computes each section, and the address follows.

import { show } from "./figure.js";
import { circle, rings } from "./plots/circle.js";
import { errorSurface, gapMap } from "./plots/gap-map.js";
import { lines } from "./plots/lines.js";
import { sphere } from "./plots/sphere.js";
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
  asked = "";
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
  async load(query) {
    this.asked = query;
    if (this.part?.surfaces) return; // they are the same for every state
    const response = await fetch(`/api/v1/explorer/${this.element.dataset.part}?${query}`);
    if (!response.ok) throw new Error((await response.json()).detail);
    this.part = await response.json();
  }

  draw() {
    const { part } = this;
    if (!part) return;
    const state = Object.fromEntries(
      [...new URLSearchParams(this.asked)].map(([name, value]) => [name, Number(value)]),
    );
    const drawings = show(this.figures, (figure, width) => {
      const name = figure.dataset.view ?? "";
      return VIEWS[name]?.(part, state, width) ?? lines(part.lines[name], width);
    });
    for (const [i, { grab }] of drawings.entries()) if (grab) allowDragging(this.figures[i], grab);
    for (const fact of this.element.querySelectorAll("[data-fact]")) {
      fact.textContent = part.facts[fact.getAttribute("data-fact") ?? ""];
    }
    this.element.dataset.drawn = this.asked;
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

let waiting = false;

/**
 * Loads the stale sections, and draws them in one frame. Only one round is under way at a time, so no
 * answer overtakes another, and the states that come and go meanwhile are never asked for.
 */
async function refresh() {
  const query = String(new URLSearchParams(fields.map((field) => [field.name, field.value])));
  const stale = sections.filter(({ asked, part, visible }) => asked !== query && (visible.size || !part));
  if (waiting || !stale.length) return;
  waiting = true;
  const failure = (await Promise.allSettled(stale.map((section) => section.load(query)))).find(
    (load) => load.status === "rejected",
  );
  d3.select(form)
    .select(".error")
    .text(failure ? `The server did not answer: ${failure.reason.message}` : "");
  waiting = false;
  for (const section of stale) section.draw();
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
