// Paints the figures that wasm/chart/figure lays out with ECharts, and forwards pointer events to Go.
import type { EChartsCoreOption, EChartsType, init } from "echarts/core";

declare global {
  /** Set by echarts.ts, once its script has loaded. */
  var initChart: typeof init;
}

let libraryPromise: Promise<void> | undefined;

export function isLibraryLoaded(): boolean {
  return "initChart" in globalThis;
}

/** Loads the script of echarts.ts, unless the document includes it. The call after a failure tries again. */
export function loadLibrary(): Promise<void> {
  libraryPromise ??= new Promise((resolve, reject) => {
    if (isLibraryLoaded()) return resolve();
    const reportFailure = (): void => {
      libraryPromise = undefined;
      reject(new Error("The charts could not be loaded. Check the connection, and reload the page."));
    };
    document.head.append(Object.assign(document.createElement("script"), { src: CHART_LIBRARY, onload: () => resolve(), onerror: reportFailure }));
  });
  return libraryPromise;
}

interface Figure {
  /** JSON with the two placeholders that figure.Figure describes. */
  option: string;
  points: Uint8Array<ArrayBuffer>[];
  width: number;
  height: number;
  summary: string;
}

/** The Go callbacks for all plots. A plot is identified by its element's id. */
interface Owner {
  /** Returns the figure, or an error message. */
  computeLayout(id: string, width: number, isDark: boolean): Figure | string;
  /** Passes onDone what computeLayout would return. It spreads a long layout over several tasks. */
  startLayout(id: string, width: number, isDark: boolean, onDone: (figure: Figure | string) => void): void;
  /** Returns the tooltip lines for marks, each a series index and a point index. */
  formatTooltip(id: string, marks: number[][]): string[];
  handleDrag(id: string, x0: number, y0: number, x1: number, y1: number, hasEnded: boolean, shift: boolean): void;
  deletePlot(id: string): void;
}

interface Mark {
  seriesIndex: number;
  dataIndex: number;
}

function parseOption(figure: Figure): EChartsCoreOption {
  return JSON.parse(figure.option, (_, value) => {
    if (value?.$points !== undefined) return new Float64Array(figure.points[value.$points].buffer);
    if (!value?.$text) return value;
    const texts = new Map<number, string>(Object.entries<string>(value.$text).map(([key, text]) => [Number(key), text]));
    return (key: number | string) => texts.get(Number(key)) ?? "";
  });
}

const darkSchemeQuery = matchMedia("screen and (prefers-color-scheme: dark)");
const plots = new Map<Element, Plot>();
let isPainting = false;

/** Resolves in a later task, so that the browser can render and handle input. */
const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/**
 * Paints stale plots one at a time, so that the page stays responsive. Those near the viewport come
 * first. The others are painted only once, so that fast scrolling shows no empty chart.
 */
async function paintStalePlots(): Promise<void> {
  if (isPainting) return;
  isPainting = true;
  try {
    for (;;) {
      await yieldToEventLoop();
      for (const plot of plots.values()) if (!plot.element.isConnected) plot.dispose();
      const pendingPlots = listStalePlots().filter((plot) => plot.isNearViewport || plot.paintedAt === 0);
      const [plot] = pendingPlots.sort((a, b) => Number(b.isNearViewport) - Number(a.isNearViewport) || a.paintedAt - b.paintedAt);
      if (!plot) return;
      const failure = await loadLibrary().catch((error: Error) => error.message);
      const figure = await plot.computeLayoutAsync(darkSchemeQuery.matches);
      await yieldToEventLoop();
      plot.paintFigure(failure ?? figure);
    }
  } finally {
    isPainting = false;
  }
}

function listStalePlots(): Plot[] {
  return [...plots.values()].filter((plot) => plot.isStale && plot.element.clientWidth > 0);
}

// Printing uses the light theme, and must paint synchronously because the browser does not wait.
addEventListener("beforeprint", () => {
  if (!isLibraryLoaded()) return;
  plots.forEach((plot) => plot.markStale());
  for (const plot of listStalePlots()) plot.paintFigure(plot.computeLayout(false));
});
addEventListener("afterprint", () => plots.forEach((plot) => plot.markStale()));

const viewportObserver = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) Object.assign(plots.get(target) ?? {}, { isNearViewport: isIntersecting });
  void paintStalePlots();
}, { rootMargin: "600px" });

const resizeObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const plot = plots.get(target);
    if (plot && plot.width !== target.clientWidth) plot.markStale();
  }
});

darkSchemeQuery.addEventListener("change", () => plots.forEach((plot) => plot.markStale()));

class Plot {
  isStale = true;
  isNearViewport = false;
  width = 0;
  paintedAt = 0;
  private chart?: EChartsType;
  private readonly id: string;
  private readonly container = document.createElement("div");
  private readonly selectionBox = Object.assign(document.createElement("div"), { className: "band", hidden: true });

  constructor(readonly element: HTMLElement, private readonly owner: Owner) {
    this.id = element.id;
    element.replaceChildren(this.container, this.selectionBox);
    this.container.onpointerdown = (event) => this.trackDrag(event);
    plots.set(element, this);
    viewportObserver.observe(element);
    resizeObserver.observe(element);
  }

  markStale(): void {
    this.isStale = true;
    this.element.ariaBusy = "true";
    void paintStalePlots();
  }

  private markFresh(): void {
    [this.isStale, this.width, this.paintedAt] = [false, this.element.clientWidth, performance.now()];
  }

  computeLayout(isDark: boolean): Figure | string {
    this.markFresh();
    return this.owner.computeLayout(this.id, this.width, isDark);
  }

  computeLayoutAsync(isDark: boolean): Promise<Figure | string> {
    this.markFresh();
    return new Promise((resolve) => this.owner.startLayout(this.id, this.width, isDark, resolve));
  }

  paintFigure(figure: Figure | string): void {
    if (typeof figure === "string") {
      this.chart?.dispose();
      this.chart = undefined;
      this.container.textContent = figure;
    } else {
      const size = { width: figure.width, height: figure.height };
      this.chart ??= initChart(this.container, null, size);
      if (this.chart.getWidth() !== size.width || this.chart.getHeight() !== size.height) {
        this.chart.clear();
        this.chart.resize(size);
      }
      const chartOption = parseOption(figure);
      Object.assign(chartOption.tooltip as object, { formatter: (marks: Mark | Mark[]) => this.buildTooltip([marks].flat()) });
      this.chart.setOption(chartOption, true);
      this.element.setAttribute("aria-description", figure.summary);
    }
    this.element.style.minHeight = "0";
    this.element.ariaBusy = String(this.isStale);
  }

  /** Returns an element, because ECharts would interpret a string as HTML. */
  private buildTooltip(marks: Mark[]): HTMLElement {
    const lines = this.owner.formatTooltip(this.id, marks.map((mark) => [mark.seriesIndex, mark.dataIndex]));
    return Object.assign(document.createElement("div"), { className: "tooltip", textContent: lines.join("\n") });
  }

  /** Forwards the drag that starts at pointerDown to Go, if the plot supports selection or rotation. */
  private trackDrag(pointerDown: PointerEvent): void {
    const { drag } = this.element.dataset;
    if (!drag || pointerDown.button !== 0) return;
    const getPointerPosition = (event: PointerEvent): number[] => {
      const box = this.element.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    const [x0, y0] = getPointerPosition(pointerDown);
    const dragController = new AbortController();
    const reportDrag = (event: PointerEvent): void => {
      const [x1, y1] = getPointerPosition(event);
      const hasEnded = event.type !== "pointermove";
      this.selectionBox.hidden = hasEnded || drag !== "select";
      this.selectionBox.style.cssText = `left:${Math.min(x0, x1)}px;top:${Math.min(y0, y1)}px;width:${Math.abs(x1 - x0)}px;height:${Math.abs(y1 - y0)}px`;
      if (hasEnded) dragController.abort();
      if (event.type !== "pointercancel") this.owner.handleDrag(this.id, x0, y0, x1, y1, hasEnded, event.shiftKey);
    };
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
      document.addEventListener(type, reportDrag, { signal: dragController.signal });
    }
  }

  dispose(): void {
    this.chart?.dispose();
    viewportObserver.unobserve(this.element);
    resizeObserver.unobserve(this.element);
    plots.delete(this.element);
    if (!document.getElementById(this.id)) this.owner.deletePlot(this.id);
  }
}

/** Schedules a paint or repaint of element. */
export function schedulePaint(element: HTMLElement, owner: Owner): void {
  (plots.get(element) ?? new Plot(element, owner)).markStale();
}

const measuringContext = document.createElement("canvas").getContext("2d")!;

export function measureText(text: string, font: string): number {
  measuringContext.font = font;
  return measuringContext.measureText(text).width;
}

function paintOffscreen<T>(figure: Figure, canvas: HTMLCanvasElement | null, read: (chart: EChartsType) => T, devicePixelRatio = 1): T {
  const kind = canvas ? { devicePixelRatio } : { renderer: "svg" as const, ssr: true };
  const chart = initChart(canvas, null, { width: figure.width, height: figure.height, ...kind });
  try {
    chart.setOption({ ...parseOption(figure), tooltip: undefined, backgroundColor: "#fff" });
    return read(chart);
  } finally {
    chart.dispose();
  }
}

export function renderSVG(figure: Figure): string {
  return paintOffscreen(figure, null, (chart) => chart.renderToSVGString());
}

/** Returns a data URL, with pixelRatio pixels for each unit of the figure's size. */
export function renderPNG(figure: Figure, pixelRatio: number): string {
  const canvas = document.createElement("canvas");
  return paintOffscreen(figure, canvas, () => canvas.toDataURL(), pixelRatio);
}
