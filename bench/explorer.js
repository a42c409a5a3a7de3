// Paste this into the browser's console on /explore. For each section it moves a slider 40 times, and
// prints the milliseconds from the input event to the frame after the redraw.

{
  const MOVES = 40;
  const REST_MILLISECONDS = 100;
  /** A new activation redraws every section, and changes their heights. */
  const SETTLE_MILLISECONDS = 1000;
  const THETA = { first: -9, step: 0.3 };
  /** The most Gaussians that the explorer allows, which is the slowest case. */
  const GAUSSIANS = 8;
  const QUANTILES = { median: 0.5, p90: 0.9 };
  const SECTIONS = [
    { id: "cut" },
    { id: "profiles" },
    { id: "scales", scheme: "ratio" },
    { id: "scales", scheme: "free" },
    { id: "surfaces" },
    { id: "reverse" },
    { id: "normalisation" },
    { id: "folding" },
    { id: "cut", activation: "gelu" },
    { id: "profiles", activation: "gelu" },
    { id: "scales", activation: "gelu", scheme: "ratio" },
    { id: "scales", activation: "gelu", scheme: "free" },
    { id: "normalisation", activation: "gelu" },
  ];

  const form = document.forms.explorer;
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // The timer fires after the frame has been painted.
  const nextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

  const nextRedraw = (section) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        resolve();
      });
      observer.observe(section, { attributeFilter: ["data-drawn"] });
    });

  const timeMove = async (section, theta) => {
    const redrawn = nextRedraw(section);
    const start = performance.now();
    form.theta.value = theta;
    form.theta.dispatchEvent(new Event("input", { bubbles: true }));
    await redrawn;
    await nextPaint();
    return Math.round(performance.now() - start);
  };

  const timeSection = async ({ id, scheme = "ratio", activation = "sigmoid" }) => {
    const section = document.getElementById(id);
    form.activation.value = activation;
    form.scheme.value = scheme;
    form.count.value = GAUSSIANS;
    form.dispatchEvent(new Event("input"));
    await sleep(SETTLE_MILLISECONDS);
    section.scrollIntoView();
    const times = [];
    for (let move = 0; move < MOVES; move++) {
      await sleep(REST_MILLISECONDS);
      times.push(await timeMove(section, THETA.first + THETA.step * move));
    }
    times.sort((a, b) => a - b);
    const quantile = (share) => times[Math.floor(share * MOVES)];
    return { median: quantile(QUANTILES.median), p90: quantile(QUANTILES.p90), worst: times.at(-1) };
  };

  const timeAll = async () => {
    const report = {};
    for (const section of SECTIONS) {
      report[Object.values(section).join(" ")] = await timeSection(section);
    }
    console.table(report);
    return report;
  };

  timeAll();
}
