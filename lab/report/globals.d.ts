// Chart.js is inlined as a plain script, which defines this global.
declare const Chart: typeof import("chart.js").Chart;
