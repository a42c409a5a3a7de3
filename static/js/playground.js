// Runs the playground: the form is its state, the server trains, and the address follows.

import { clamp } from "./arrays.js";
import { darkMode } from "./colours.js";
import { fetchUntilAnswered } from "./connection.js";
import { show } from "./figure.js";
import { play, sliderOf, stop } from "./player.js";
import { snapshot, stage } from "./plots/replay.js";
import { refusalSentence, showError } from "./sentence.js";
import { add } from "./svg.js";

/** @typedef {{replay: import("./types.js").Replay, error?: number}} Lane One kind of network's training. */

/** With fewer points on the board, the formula is fitted. */
const FEWEST_POINTS = 3;
/** The board shows x and y from -1 to 1, is half as high as it is wide, and has its y pointing down. */
const BOARD_Y_SCALE = -0.5;
/** The steps have no narration, so they pass quickly. */
const STEP_MILLISECONDS = 130;

const form = /** @type {HTMLFormElement} */ (document.getElementById("playground"));
const board = /** @type {SVGSVGElement} */ (form.querySelector("#board"));
const formulaField = /** @type {HTMLInputElement} */ (form.elements.namedItem("formula"));
const pointsField = /** @type {HTMLInputElement} */ (form.elements.namedItem("points"));
const player = /** @type {HTMLElement} */ (document.querySelector("[data-player]"));
const figures = /** @type {HTMLElement[]} */ ([...player.querySelectorAll("[data-lane]")]);

/** @type {Lane[]} */
let lanes = [];
let latestRequest = new AbortController();

/** Returns the points on the board, each as "x,y". */
function points() {
  return pointsField.value.split(" ").filter(Boolean);
}

/**
 * @param {Lane} lane
 * @param {number} index
 */
function caption({ replay, error }, index) {
  const format = d3.format(".3~g");
  const { step, state } = snapshot(replay, index);
  const distance = step.kind === "done" && error !== undefined ? `; from the formula, ${format(error)}` : "";
  return `${state?.description}. Training error ${format(state?.error ?? 0)}${distance}.`;
}

function drawLanes() {
  if (lanes.length === 0) {
    return;
  }
  show(figures, (figure, width) => {
    const lane = lanes[figures.indexOf(figure)];
    const index = Math.min(Number(sliderOf(player).value), lane.replay.steps.length - 1);
    figure.querySelector(".caption")?.replaceChildren(caption(lane, index));
    return stage(lane.replay, width, index);
  });
}

function drawPoints() {
  for (const circle of board.querySelectorAll("circle")) {
    circle.remove();
  }
  for (const point of points()) {
    const [x, y] = point.split(",").map(Number);
    add(board, "circle", { cx: x, cy: y * BOARD_Y_SCALE, r: 0.016 });
  }
}

/**
 * Says above the plots that they are of an earlier setup, or with no sentence that they are current.
 * @param {string} sentence
 */
function markStale(sentence) {
  player.classList.toggle("stale", sentence !== "");
  document.getElementById("earlier")?.replaceChildren(lanes.length > 0 ? sentence : "");
}

/** Returns the fields of the form that are filled in. */
function currentSetup() {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  return new URLSearchParams(/** @type {string[][]} */ (filled));
}

/**
 * Returns the server's answer, or null if a later setup has taken this one's place.
 * @param {URLSearchParams} setup
 */
async function requestTraining(setup) {
  const query = new URLSearchParams(setup);
  if (points().length < FEWEST_POINTS) {
    query.delete("points");
  }
  latestRequest.abort();
  latestRequest = new AbortController();
  try {
    return await fetchUntilAnswered(`/api/v1/playground?${query}`, latestRequest.signal);
  } catch {
    return null;
  }
}

function playLanes() {
  const lastStep = Math.max(...lanes.map((lane) => lane.replay.steps.length)) - 1;
  const firstStep = matchMedia("(prefers-reduced-motion)").matches ? lastStep : 0;
  sliderOf(player).max = String(lastStep);
  play(player, firstStep, STEP_MILLISECONDS);
}

async function train() {
  const setup = currentSetup();
  drawPoints();
  history.replaceState(null, "", `?${setup}`);
  stop(player);
  markStale("Training. Until that is done, the plots show the previous setup.");
  const answer = await requestTraining(setup);
  if (!answer) {
    return;
  }
  if (!answer.ok) {
    showError(form, refusalSentence(answer));
    markStale("This setup was refused, so the plots still show the previous one.");
    return;
  }
  showError(form, "");
  lanes = JSON.parse(answer.text);
  markStale("");
  playLanes();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  if (target === formulaField) {
    pointsField.value = "";
  }
  train();
});
form.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range") {
    target.nextElementSibling?.replaceChildren(target.value);
  }
});
// A button with an empty data-formula only clears the board.
form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || target.dataset.formula === undefined) {
    return;
  }
  if (target.dataset.formula !== "") {
    formulaField.value = target.dataset.formula;
  }
  pointsField.value = "";
  train();
});
board.addEventListener("click", (event) => {
  const [x, y] = d3.pointer(event, board);
  const point = [x, y / BOARD_Y_SCALE].map((value) => clamp(value, -1, 1).toFixed(2));
  pointsField.value = [...points(), point.join(",")].join(" ");
  train();
});
player.addEventListener("input", drawLanes);
addEventListener("resize", drawLanes);
darkMode.addEventListener("change", drawLanes);
train();
