// Plays the steps of a [data-player] element by moving its slider, which tells the figures through "input" events.

import { on } from "./events.js";

/** Each step stays long enough to glance at its narration. */
const STEP_MILLISECONDS = 700;

/** @type {WeakMap<Element, number>} the timer of each player that is playing */
const timers = new WeakMap();

/** @param {Element} player */
export function sliderOf(player) {
  return /** @type {HTMLInputElement} */ (player.querySelector("[data-scrub]"));
}

/** @param {Element} player */
export function stop(player) {
  clearTimeout(timers.get(player));
  timers.delete(player);
  player.querySelector("[data-play]")?.replaceChildren("Play");
}

/**
 * Shows a step, and then each later one.
 * @param {Element} player
 * @param {number} step
 * @param {number} [pause] in milliseconds
 */
export function play(player, step, pause = STEP_MILLISECONDS) {
  const slider = sliderOf(player);
  stop(player);
  slider.value = String(step);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  if (step >= Number(slider.max) || !player.isConnected) {
    return;
  }
  player.querySelector("[data-play]")?.replaceChildren("Pause");
  const timer = setTimeout(() => play(player, step + 1, pause), pause);
  timers.set(player, timer);
}

on("click", "[data-play]", (button) => {
  const player = button.closest("[data-player]");
  if (!player) {
    return;
  }
  if (timers.has(player)) {
    stop(player);
    return;
  }
  const { value, max } = sliderOf(player);
  play(player, value === max ? 0 : Number(value));
});

on("input", "[data-scrub]", (slider, event) => {
  const player = slider.closest("[data-player]");
  if (!player) {
    return;
  }
  const movedByUser = event.isTrusted;
  if (movedByUser) {
    stop(player);
  }
  const { value, max } = sliderOf(player);
  player.querySelector("output")?.replaceChildren(`step ${Number(value) + 1} of ${Number(max) + 1}`);
});
