// The report's four charts. Times in the data are milliseconds, and sizes are megabytes.
/* global Chart, byId, element, themeColor */
/* exported drawCharts */
"use strict";

/**
 * @typedef {import("chart.js").ChartDataset<"scatter">} Dataset
 * @typedef {import("chart.js").Scale} Scale
 * @typedef {{x: number, y: number, label: string}} Point The label is its tooltip.
 * @typedef {object} Plot
 * @property {string} id Of its canvas.
 * @property {(log: Log) => Dataset[]} datasets
 * @property {(points: Point[]) => object} x
 * @property {(points: Point[]) => object} y
 * @property {(log: Log) => string} lack Why a log has no point in it.
 */

/** @param {number} value */
function rounded(value) {
    return (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString("en", {
        maximumFractionDigits: 6,
    });
}

/** @param {number} time */
function timeText(time) {
    return time >= 1000 ? `${rounded(time / 1000)} s` : `${rounded(time)} ms`;
}

/** @param {number} size */
function sizeText(size) {
    return `${rounded(size)} MB`;
}

function isNarrow() {
    return innerWidth < 500;
}

// ---- Axes ----

/**
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {object} options
 */
function axis(title, text, options) {
    const maxTicksLimit = isNarrow() && title ? 5 : 9;
    return {
        title: {display: title !== "", text: title},
        grid: {color: themeColor("line"), drawBorder: false, tickLength: 6},
        ticks: {callback: text, maxRotation: 0, maxTicksLimit, autoSkipPadding: 12, includeBounds: false},
        ...options,
    };
}

/**
 * A logarithmic axis with a line at each power of ten. Over less than three of those, it has lines at 2 and 5 too.
 *
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {number[]} values
 * @param {number} margin The factor by which the axis goes beyond the values.
 */
function logAxis(title, text, values, margin) {
    const low = values.reduce((a, b) => Math.min(a, b)) / margin;
    const high = Math.max(values.reduce((a, b) => Math.max(a, b)) * margin, low * 5);
    const steps = high / low < 300 ? [1, 2, 5] : [1];
    /** @type {{value: number}[]} */
    const ticks = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
        ticks.push(...steps.map(step => ({value: step * 10 ** power})));
    }
    /** @param {Scale} scale */
    const afterBuildTicks = scale => {
        scale.ticks = ticks.filter(tick => tick.value >= low && tick.value <= high);
    };
    return axis(title, text, {type: "logarithmic", min: low, max: high, afterBuildTicks});
}

/**
 * The x axis of the charts that follow the run. It counts the pauses if no log has time stamps.
 *
 * @param {Log[]} logs
 */
function timeline(logs) {
    const isTimed = logs.some(log => log.span !== null);
    const span = Math.max(...logs.map(log => log.span || 0));
    const [unit, name] = span > 3 * 3600e3 ? [3600e3, "hours"] : span > 600e3 ? [60e3, "minutes"] : [1e3, "seconds"];
    return {
        /** @param {Log} log */
        shows: log => !isTimed || log.span !== null,
        /** @param {number} time */
        x: time => (isTimed ? time / unit : time),
        /** @param {number} time */
        text: time => (isTimed ? `at ${(time / 1000).toFixed(3)} s` : `number ${time}`),
        axis: () =>
            isTimed
                ? axis(`${name} since the start of the log`, rounded, {min: 0, max: span / unit * 1.01})
                : axis("collections in order, for the log has no time stamps", rounded, {min: 0}),
    };
}

// ---- Datasets ----

/**
 * @param {Log} log
 * @param {Point[]} data
 * @param {Partial<Dataset>} [options]
 * @returns {Dataset}
 */
function dots(log, data, options) {
    const pointRadius = data.length > 1000 ? 1.5 : data.length > 150 ? 2.2 : 3;
    const backgroundColor = log.isPeer ? "transparent" : `${log.color}b0`;
    const borderColor = log.isPeer ? log.color : "transparent";
    return {label: log.label, data, pointRadius, pointHoverRadius: 6, backgroundColor, borderColor, ...options};
}

/**
 * @param {Log} log
 * @param {Point[]} data
 * @param {Partial<Dataset>} [options]
 */
function line(log, data, options) {
    return dots(log, data, {
        showLine: true,
        borderColor: log.color,
        borderWidth: 2,
        borderJoinStyle: "round",
        borderDash: log.isPeer ? [5, 3] : [],
        pointRadius: data.length === 1 ? 3 : 0,
        ...options,
    });
}

// ---- Plots ----

// A logarithmic axis has no zero, and logs round to microseconds.
const SHORTEST = 0.001;

/** @param {Log} log */
function lackOfPauses(log) {
    return !log.logsPauses ? "Pauses are not logged" : log.pauseCount === 0 ? "No pauses" : "No time stamps";
}

/** @param {Point[]} points */
function pauseAxis(points) {
    return logAxis("", timeText, points.map(point => point.y), 1.5);
}

/**
 * @param {ReturnType<timeline>} time
 * @returns {Plot}
 */
function pausePlot(time) {
    /** @type {(start: number, length: number, kind: string) => Point} */
    const point = (start, length, kind) => ({
        x: time.x(start),
        y: Math.max(length, SHORTEST),
        label: `${kind}, ${timeText(length)}, ${time.text(start)}`,
    });
    /** @type {(log: Log, full: boolean) => Point[]} */
    const pauses = (log, full) =>
        log.pauses.filter(pause => pause[3] === full).map(([at, length, kind]) => point(at, length, log.kinds[kind]));
    /** @param {Log} log */
    const datasets = log => [
        dots(log, pauses(log, false)),
        dots(log, pauses(log, true), {pointStyle: "rectRot", pointRadius: 4.5, borderColor: log.color}),
        dots(log, log.stalls.map(stall => point(...stall)), {
            pointStyle: log.isPeer ? "cross" : "crossRot",
            pointRadius: 4,
            borderWidth: 1.5,
            order: -1,
            borderColor: log.color,
        }),
    ];
    return {
        id: "pauses",
        datasets: log => (time.shows(log) ? datasets(log) : []),
        x: time.axis,
        y: pauseAxis,
        lack: lackOfPauses,
    };
}

/**
 * Heaps go up and down over the same sizes, and one would hide another. So each log has a lane, all to one scale.
 *
 * @param {ReturnType<timeline>} time
 * @param {Log[]} logs
 * @returns {Plot}
 */
function heapPlot(time, logs) {
    const lanes = logs.filter(log => time.shows(log) && log.heap.length > 0).reverse();
    const largest = Math.max(1, ...lanes.map(log => Math.max(...log.heap.flatMap(sample => sample.slice(1)))));
    const laneHeight = largest * 1.15;
    /** @type {(log: Log, column: 1|2) => Point[]} */
    const points = (log, column) =>
        log.heap.map(sample => ({
            x: time.x(sample[0]),
            y: lanes.indexOf(log) * laneHeight + sample[column],
            label: `${sizeText(sample[1])} before, ${sizeText(sample[2])} after, ${time.text(sample[0])}`,
        }));
    /** @type {(log: Log, column: 1|2, opacity: string, options: Partial<Dataset>) => Dataset} */
    const area = (log, column, opacity, options) =>
        line(log, points(log, column), {
            borderDash: [],
            backgroundColor: log.color + opacity,
            fill: {value: lanes.indexOf(log) * laneHeight},
            ...options,
        });
    /** @param {Log} log */
    const datasets = log => [
        area(log, 2, "60", {borderWidth: 1.25}),
        area(log, 1, "28", {borderWidth: 1, borderColor: `${log.color}50`}),
    ];
    /** @param {number} floor */
    const name = floor => {
        const {label} = lanes[Math.round(floor / laneHeight)];
        const most = isNarrow() ? 11 : 18;
        return label.length > most ? `${label.slice(0, most / 2)}…${label.slice(1 - most / 2)}` : label;
    };
    /** @param {Scale} scale */
    const afterBuildTicks = scale => {
        scale.ticks = lanes.map((_, lane) => ({value: lane * laneHeight}));
    };
    const ticks = {callback: name, autoSkip: false, align: "end"};
    const stacked = {min: 0, max: lanes.length * laneHeight, afterBuildTicks, ticks};
    const y = () =>
        lanes.length === 1 ? axis("", sizeText, {min: 0}) : axis(`each 0 to ${sizeText(largest)}`, name, stacked);
    return {
        id: "heap",
        datasets: log => (lanes.includes(log) ? datasets(log) : []),
        x: time.axis,
        y,
        lack: log => (log.heap.length > 0 ? "No time stamps" : "No heap sizes are logged"),
    };
}

/**
 * Its x is one in how many pauses is longer, which spreads out the tail: 90% is 10, and 99% is 100.
 *
 * @returns {Plot}
 */
function percentilePlot() {
    /** @param {number} rarity */
    const percent = rarity => `${Number((100 - 100 / rarity).toFixed(Math.floor(Math.log10(rarity))))}%`;
    /** @param {Log} log */
    const datasets = log => {
        const data = log.percentiles.map(([rarity, length], index) => ({
            x: rarity,
            y: Math.max(length, SHORTEST),
            label: `${index === log.percentiles.length - 1 ? "longest" : percent(rarity)}: ${timeText(length)}`,
        }));
        return [line(log, data, {pointRadius: data.map((_, index) => (index === data.length - 1 ? 3.5 : 0))})];
    };
    /** @param {Point[]} points */
    const x = points =>
        logAxis("percentile; the dot is the longest pause", percent, [1, ...points.map(point => point.x * 1.1)], 1);
    return {id: "percentiles", datasets, x, y: pauseAxis, lack: lackOfPauses};
}

/** @returns {Plot} */
function utilisationPlot() {
    /** @param {Log} log */
    const points = log =>
        log.utilisation.map(([length, share]) => ({
            x: length,
            y: share * 100,
            label: `at least ${(Math.floor(share * 1e4) / 100).toFixed(2)}% of any ${timeText(length)}`,
        }));
    /** @param {Point[]} all The axis starts a little before the first curve leaves zero. */
    const x = all => {
        const lengths = all.map(point => point.x);
        const rise = Math.min(Math.max(...lengths), ...all.filter(point => point.y > 0).map(point => point.x));
        const start = Math.max(rise / 4, Math.min(...lengths));
        return logAxis("length of the window", timeText, [start, Math.max(...lengths)], 1);
    };
    return {
        id: "utilisation",
        datasets: log => [line(log, points(log), {clip: {left: 0, top: 4, right: 4, bottom: 4}})],
        x,
        y: () => axis("", value => `${value}%`, {min: 0, max: 100}),
        lack: log => (log.isMixed ? "Several JVMs are mixed" : lackOfPauses(log)),
    };
}

// ---- Drawing ----

/** @param {Dataset[]} datasets */
function pointsOf(datasets) {
    return /** @type {Point[]} */ (datasets.flatMap(dataset => dataset.data));
}

/**
 * Says which logs a chart cannot show, or shows in part.
 *
 * @param {Plot} plot
 * @param {Log[]} logs
 * @param {Log[]} absent
 */
function omissions(plot, logs, absent) {
    /** @param {Log[]} some */
    const names = some => some.map(log => log.label).join(", ");
    const thinned = plot.id === "pauses" ? logs.filter(log => log.pauseCount > log.pauses.length) : [];
    return [
        ...[...new Set(absent.map(plot.lack))].map(lack =>
            `${lack} in: ${names(absent.filter(log => plot.lack(log) === lack))}.`),
        thinned.length ? `Only the longest pauses and a sample are drawn for: ${names(thinned)}.` : "",
    ].join(" ").trim();
}

/**
 * @param {Plot} plot
 * @param {Log[]} logs
 */
function drawPlot(plot, logs) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId(plot.id));
    const frame = /** @type {HTMLElement} */ (canvas.parentElement);
    const figure = /** @type {HTMLElement} */ (frame.parentElement);
    const old = Chart.getChart(canvas);
    if (old) old.destroy();
    figure.querySelectorAll(".omitted").forEach(note => note.remove());

    const byLog = logs.map(plot.datasets);
    const datasets = byLog.flat();
    const points = pointsOf(datasets);
    const note = omissions(plot, logs, logs.filter((_, index) => pointsOf(byLog[index]).length === 0));
    canvas.hidden = points.length === 0;
    frame.classList.toggle("empty", canvas.hidden);
    if (canvas.hidden) {
        frame.append(element("p", "omitted", logs.length ? note : "No log is chosen."));
        return;
    }
    if (note) figure.append(element("p", "muted omitted", note));
    new Chart(canvas, {
        type: "scatter",
        data: {datasets},
        options: {
            animation: false,
            maintainAspectRatio: false,
            interaction: {mode: "nearest", intersect: false},
            scales: {x: plot.x(points), y: plot.y(points)},
            plugins: {
                legend: {display: false},
                tooltip: {
                    displayColors: false,
                    filter: (_, index) => index === 0,
                    callbacks: {
                        title: items => items.map(item => item.dataset.label || ""),
                        label: item => /** @type {Point} */ (item.raw).label,
                    },
                },
            },
        },
    });
}

/** @param {Log[]} logs Those to show. The axes fit them, so hiding one log gives a closer look at the others. */
function drawCharts(logs) {
    Chart.defaults.color = themeColor("muted");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    const time = timeline(logs);
    for (const plot of [pausePlot(time), heapPlot(time, logs), percentilePlot(), utilisationPlot()]) {
        drawPlot(plot, logs);
    }
}
