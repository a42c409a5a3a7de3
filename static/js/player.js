// Plays the steps of a [data-player] element by moving its slider, which tells the figures through "input" events.

const PAUSE = 700;
/** @type {WeakMap<Element, number>} */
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
 * @param {Element} player
 * @param {number} step
 */
export function play(player, step, pause = PAUSE) {
  const slider = sliderOf(player);
  stop(player);
  slider.value = String(step);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  if (step >= Number(slider.max) || !player.isConnected) return;
  player.querySelector("[data-play]")?.replaceChildren("Pause");
  timers.set(
    player,
    window.setTimeout(() => play(player, step + 1, pause), pause),
  );
}

document.addEventListener("click", ({ target }) => {
  const player = target instanceof Element && target.closest("[data-play]")?.closest("[data-player]");
  if (!player) return;
  const { value, max } = sliderOf(player);
  if (timers.has(player)) stop(player);
  else play(player, value === max ? 0 : Number(value));
});

document.addEventListener("input", ({ target, isTrusted }) => {
  const player = target instanceof Element && target.closest("[data-scrub]")?.closest("[data-player]");
  if (!player) return;
  if (isTrusted) stop(player);
  const { value, max } = sliderOf(player);
  player.querySelector("output")?.replaceChildren(`step ${Number(value) + 1} of ${Number(max) + 1}`);
});
