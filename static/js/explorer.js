// Runs the explorer: the form is its state, the server computes each section, and the address follows.

import { darkMode } from "./colours.js";
import { fetchUntilAnswered, RETRY_MILLISECONDS, sleep } from "./connection.js";
import { canvasOf, show } from "./figure.js";
import { circle, rings } from "./plots/circle.js";
import { cloudAt } from "./plots/cloud.js";
import { errorSurface, gapMap } from "./plots/gap-map.js";
import { foldedUnit, matchBars } from "./plots/kernels.js";
import { lines } from "./plots/lines.js";
import { sphere } from "./plots/sphere.js";
import { refusalSentence, showError } from "./sentence.js";

/** @import {Drawing, Part, State} from "./types.js" */

/**
 * The drawings by their data-view. Any other view is a set of lines that the server sends under its name.
 * @type {Record<string, (part: Part, state: State, width: number) => Drawing>}
 */
const VIEWS = {
  circle,
  sphere,
  rings,
  map: gapMap,
  surface3: errorSurface({ gaussians: 3 }),
  surface4: errorSurface({ gaussians: 4 }),
  surface5: errorSurface({ gaussians: 5 }),
  matches: matchBars,
  raw: cloudAt("raw"),
  centred: cloudAt("centred"),
  scaled: cloudAt("scaled"),
  folded: foldedUnit,
};

/** How long a section may lag behind the sliders before it is marked. An answer takes a small part of this. */
const PATIENCE_MILLISECONDS = 400;

/** Browsers limit how often the address may change, so it waits until the sliders have rested this long. */
const ADDRESS_DELAY_MILLISECONDS = 150;

const form = /** @type {HTMLFormElement} */ (document.getElementById("explorer"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

/** @param {HTMLInputElement[]} someFields */
function queryOf(someFields) {
  return String(new URLSearchParams(someFields.map((field) => [field.name, field.value])));
}

/**
 * @param {string} query
 * @returns {State}
 */
function stateOf(query) {
  const entries = [...new URLSearchParams(query)];
  return Object.fromEntries(entries.map(([name, value]) => [name, Number(value)]));
}

/**
 * Returns the activation and the normalisation, which decide what text and which figures the page has.
 * @param {string} query
 */
function choicesOf(query) {
  const values = new URLSearchParams(query);
  return [values.get("activation"), values.get("normalisation")];
}

/** @param {State} changes */
function moveSliders(changes) {
  for (const field of fields) {
    if (field.name in changes) {
      field.value = String(changes[field.name]);
    }
  }
  followSliders();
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

  /** @param {Element} element */
  constructor(element) {
    this.element = /** @type {HTMLElement} */ (element);
    this.figures = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-view]")]);
    const observer = new IntersectionObserver((entries) => this.noteVisibility(entries));
    const watched = this.figures.length > 0 ? this.figures : [element];
    for (const target of watched) {
      observer.observe(target);
    }
  }

  /** @param {IntersectionObserverEntry[]} entries */
  noteVisibility(entries) {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        this.visible.add(target);
      } else {
        this.visible.delete(target);
      }
    }
    refresh();
  }

  /** @param {string} query */
  needs(query) {
    const outdated = this.answered !== query || this.stale;
    // A new choice changes a section's height and its words, so it is not left until the section is in view.
    const hasOtherChoices = String(choicesOf(this.answered)) !== String(choicesOf(query));
    const wanted = this.visible.size > 0 || !this.part || hasOtherChoices;
    return outdated && wanted;
  }

  /**
   * Returns the server's refusal, if there is one.
   * @param {string} query
   */
  async load(query) {
    const sameForEveryState = Boolean(this.part?.surfaces);
    if (!sameForEveryState) {
      const answer = await fetchUntilAnswered(`/api/v1/explorer/${this.element.dataset.part}?${query}`);
      if (!answer.ok) {
        return refusalSentence(answer);
      }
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
    for (const fact of this.element.querySelectorAll("[data-fact]")) {
      fact.textContent = "…";
    }
  }

  /** Shows the text and the figures that belong to the choices which part answers, and hides the others. */
  showChosen() {
    const choices = choicesOf(this.answered);
    for (const element of this.element.querySelectorAll("[data-only]")) {
      const names = element.getAttribute("data-only")?.split(" ") ?? [];
      element.toggleAttribute("hidden", !names.some((name) => choices.includes(name)));
    }
  }

  draw() {
    const { part } = this;
    if (!part || this.stale) {
      return;
    }
    const state = stateOf(this.answered);
    this.showChosen();
    const figures = this.figures.filter((figure) => !figure.closest("[hidden]"));
    const drawings = show(figures, (figure, width) => {
      const name = figure.dataset.view ?? "";
      const view = VIEWS[name];
      return view ? view(part, state, width) : lines(part.lines[name], width);
    });
    for (const [i, { grab }] of drawings.entries()) {
      if (grab) {
        allowDragging(figures[i], grab);
      }
    }
    for (const fact of this.element.querySelectorAll("[data-fact]")) {
      fact.textContent = part.facts[fact.getAttribute("data-fact") ?? ""] ?? "";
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
  const canvas = canvasOf(figure);
  /** @param {PointerEvent} event */
  const pointOf = (event) => d3.pointer(event, canvas.firstElementChild);
  canvas.classList.add("grabbable");
  canvas.onpointerdown = (press) => {
    const changesAt = grab(pointOf(press));
    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = (move) => moveSliders(changesAt(pointOf(move)));
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
    };
    moveSliders(changesAt(pointOf(press)));
  };
}

function markStaleSections() {
  const query = queryOf(fields);
  for (const section of sections) {
    if (section.part && section.answered !== query) {
      section.markStale();
    }
  }
}

let refreshing = false;

/**
 * Loads the sections that need it, and draws them in one frame. Only one round is under way at a time, so no
 * answer overtakes another, and the states that come and go meanwhile are never asked for.
 */
async function refresh() {
  const query = queryOf(fields);
  const behind = sections.filter((section) => section.needs(query));
  if (refreshing || behind.length === 0) {
    return;
  }
  refreshing = true;
  const watchdog = setInterval(markStaleSections, PATIENCE_MILLISECONDS);
  const refusals = await Promise.all(behind.map((section) => section.load(query)));
  const refusal = refusals.find((sentence) => sentence !== "") ?? "";
  showError(form, refusal);
  for (const section of behind) {
    section.draw();
  }
  if (refusal) {
    markStaleSections();
    await sleep(RETRY_MILLISECONDS);
  }
  clearInterval(watchdog);
  refreshing = false;
  refresh();
}

function updateAddress() {
  const changed = fields.filter((field) => field.value !== field.dataset.default);
  history.replaceState(null, "", `?${queryOf(changed)}${location.hash}`);
}

let addressTimer = 0;

function followSliders() {
  for (const field of fields) {
    if (field.type === "range") {
      field.nextElementSibling?.replaceChildren(field.value);
    }
  }
  refresh();
  if ("inAddress" in form.dataset) {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(updateAddress, ADDRESS_DELAY_MILLISECONDS);
  }
}

function redraw() {
  for (const section of sections) {
    section.draw();
  }
}

for (const formula of document.querySelectorAll(".tex")) {
  temml.render(formula.textContent, formula, { displayMode: formula.closest(".equation") !== null });
}
const sections = Array.from(form.querySelectorAll("[data-part]"), (element) => new Section(element));
form.addEventListener("input", followSliders);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("resize", redraw);
darkMode.addEventListener("change", redraw);
