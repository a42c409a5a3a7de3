// Paste this into the browser's console on /explore. For each section it moves a slider 40 times, and
// prints the milliseconds from the input event to the frame after the redraw.

(async () => {
  const form = document.forms.explorer;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const report = {};
  for (const [part, scheme] of [["cut"], ["profiles"], ["scales", "ratio"], ["scales", "free"], ["surfaces"], ["reverse"]]) {
    const section = document.querySelector(`section[data-part="${part}"]`);
    section.scrollIntoView();
    [form.scheme.value, form.count.value] = [scheme ?? "ratio", 8];
    const times = [];
    for (let move = 0; move < 40; move++) {
      await new Promise((done) => setTimeout(done, 100));
      const redrawn = new Promise((done) => {
        new MutationObserver((_, observer) => done(observer.disconnect())).observe(section, { attributeFilter: ["data-drawn"] });
      });
      const start = performance.now();
      form.theta.value = -9 + 0.3 * move;
      form.theta.dispatchEvent(new Event("input", { bubbles: true }));
      await redrawn;
      await frame();
      times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    report[`${part} ${scheme ?? ""}`] = { median: Math.round(times[20]), p90: Math.round(times[36]), worst: Math.round(times[39]) };
  }
  console.table(report);
  return report;
})();
