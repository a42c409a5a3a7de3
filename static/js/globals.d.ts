// The vendored libraries are classic scripts, which define these globals.
declare const d3: typeof import("d3");
declare const Plot: typeof import("@observablehq/plot");
declare const temml: { render(tex: string, into: Element, options: { displayMode: boolean }): void };
declare const htmx: {
  swap(options: { text: string; target: Element; sourceElement: Element; swap: string }): Promise<void>;
};
