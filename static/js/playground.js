// Runs the playground: the form is its state, the server trains, and the address follows.

import { fetchUntilAnswered } from "./connection.js";
import { show } from "./figure.js";
import { play, sliderOf, stop } from "./player.js";
import { after, stage } from "./plots/replay.js";
import { refusalSentence } from "./sentence.js";
import { darkMode } from "./theme.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("playground"));
const board = /** @type {SVGSVGElement} */ (form.querySelector("#board"));
const player = /** @type {HTMLElement} */ (document.querySelector("[data-player]"));
const figures = /** @type {HTMLElement[]} */ ([...player.querySelectorAll("[data-lane]")]);
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const points = () => field("points").value.split(" ").filter(Boolean);

/** @type {{replay: import("./types.js").Replay, error?: number}[]} */
let lanes = [];
let asking = new AbortController();

function draw() {
  if (!lanes.length) return;
  const digits = d3.format(".3~g");
  show(figures, (figure, width) => {
    const { replay, error } = lanes[figures.indexOf(figure)];
    const index = Math.min(Number(sliderOf(player).value), replay.steps.length - 1);
    const { step, state } = after(replay, index);
    const distance = step.kind === "done" && error !== undefined ? `; from the formula, ${digits(error)}` : "";
    figure
      .querySelector(".caption")
      ?.replaceChildren(`${state?.description}. Training error ${digits(state?.error ?? 0)}${distance}.`);
    return stage(replay, width, index);
  });
}

function drawPoints() {
  d3.select(board)
    .selectAll("circle")
    .data(points().map((point) => point.split(",").map(Number)))
    .join("circle")
    .attr("cx", ([x]) => x)
    .attr("cy", ([, y]) => -y / 2)
    .attr("r", 0.016);
}

/**
 * Says above the plots that they are of an earlier setup, or with no sentence that they are current.
 * @param {string} sentence
 */
function markStale(sentence) {
  player.classList.toggle("stale", sentence !== "");
  document.getElementById("earlier")?.replaceChildren(lanes.length ? sentence : "");
}

async function train() {
  drawPoints();
  const query = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form)].filter(([, value]) => value)));
  history.replaceState(null, "", `?${query}`);
  if (points().length < 3) query.delete("points");
  asking.abort();
  asking = new AbortController();
  stop(player);
  markStale("Training. Until that is done, the plots show the previous setup.");
  const answer = await fetchUntilAnswered(`/api/v1/playground?${query}`, asking.signal).catch(() => undefined);
  if (!answer) return; // a later setup has taken its place
  d3.select(form)
    .select(".error")
    .text(answer.ok ? "" : refusalSentence(answer));
  if (!answer.ok) {
    markStale("This setup was refused, so the plots still show the previous one.");
    return;
  }
  lanes = JSON.parse(answer.text);
  markStale("");
  const last = Math.max(...lanes.map((lane) => lane.replay.steps.length)) - 1;
  sliderOf(player).max = String(last);
  play(player, matchMedia("(prefers-reduced-motion)").matches ? last : 0, 130);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  if (target === field("formula")) field("points").value = "";
  train();
});
form.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range")
    target.nextElementSibling?.replaceChildren(target.value);
});
form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || target.dataset.formula === undefined) return;
  field("formula").value = target.dataset.formula || field("formula").value;
  field("points").value = "";
  train();
});
board.addEventListener("click", (event) => {
  const [x, y] = d3.pointer(event, board);
  const point = [x, -2 * y].map((value) => Math.min(Math.max(value, -1), 1).toFixed(2));
  field("points").value = [...points(), point.join(",")].join(" ");
  train();
});
player.addEventListener("input", draw);
addEventListener("resize", draw);
darkMode.addEventListener("change", draw);
train();
