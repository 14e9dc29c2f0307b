// The parts of ECharts that Pare uses. They are a script of their own, so that the page starts without them.
import { BarChart, LineChart, ScatterChart } from "echarts/charts";
import { GraphicComponent, GridComponent, LegendPlainComponent, TooltipComponent } from "echarts/components";
import { init, use } from "echarts/core";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";

use([BarChart, LineChart, ScatterChart, GraphicComponent, GridComponent, LegendPlainComponent, TooltipComponent, CanvasRenderer, SVGRenderer]);

globalThis.initChart = init;

// The first chart takes several times as long as later ones, so an offscreen chart warms up ECharts before the first run.
setTimeout(() => {
  const series = ["line", "bar", "scatter"].map((type) => ({ type, name: type, data: [[1, 1], [2, 3]] }));
  const chart = init(document.createElement("canvas"), null, { width: 200, height: 100 });
  chart.setOption({ animation: false, legend: {}, xAxis: { name: "x" }, yAxis: {}, series });
  chart.dispose();
}, 1000);
