// Runs before the page's scripts, and records timestamps, long tasks and worker memory.
/* global window, document, performance, PerformanceObserver, MutationObserver, Worker, HTMLElement, HTMLAnchorElement, addEventListener */
const metrics = (window.metrics = { longestTaskMs: 0, startupTime: 0, inputTime: 0, selector: "", matchTime: 0, peakMemoryBytes: 0 });

new PerformanceObserver((list) => {
  for (const task of list.getEntries()) if (metrics.inputTime && task.startTime >= metrics.inputTime - 50) metrics.longestTaskMs = Math.max(metrics.longestTaskMs, task.duration);
}).observe({ type: "longtask" });

function recordMatches() {
  if (!metrics.startupTime && document.getElementById("open-files")) metrics.startupTime = performance.now();
  if (metrics.inputTime && !metrics.matchTime && document.querySelector(metrics.selector)) metrics.matchTime = performance.now();
}
new MutationObserver(recordMatches).observe(document, { childList: true, subtree: true, attributeFilter: ["checked"] });

HTMLAnchorElement.prototype.click = function () {
  if (this.download && metrics.selector === "download") metrics.matchTime = performance.now();
  HTMLElement.prototype.click.call(this);
};

for (const type of ["click", "change"]) addEventListener(type, () => metrics.selector && (metrics.inputTime ||= performance.now()), true);

/** Times from the next click or change event until an element matches `selector`. */
metrics.startTiming = (selector) => Object.assign(metrics, { selector, inputTime: 0, matchTime: 0, longestTaskMs: 0, peakMemoryBytes: 0 });

/** Goes on timing from the same event, until an element matches `selector`. */
metrics.setSelector = (selector) => {
  if (selector !== metrics.selector) Object.assign(metrics, { selector, matchTime: 0 });
  recordMatches();
};

// A worker reports its memory with each reply.
window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", ({ data }) => data.op === "done" && (metrics.peakMemoryBytes = Math.max(metrics.peakMemoryBytes, data.numbers[0])));
  }
};
