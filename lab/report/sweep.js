// The curves of a comparison against the size of the heap.
/* global axis, drawPlot, line, rounded, timeText, logAxis, SHORTEST */
/* exported drawSweep */
"use strict";

/**
 * @typedef {[mean: ?number, margin: ?number]} Estimate In milliseconds.
 * @typedef {{curve: string, heap: number, wall: Estimate, cpu: Estimate, wait: Estimate}} SweepPoint
 */

/**
 * A line through the means, and an upright stroke for each confidence interval.
 *
 * @param {Log[]} logs Those of one curve.
 * @param {"wall"|"cpu"|"wait"} measure
 * @param {number} floor Below this, the axis has nothing.
 */
function curveDatasets(logs, measure, floor) {
    const points = logs.flatMap(({point}) => {
        const [mean, margin] = point ? point[measure] : [null, null];
        if (!point || mean === null) return [];
        const interval = margin === null ? "" : ` ± ${timeText(margin)}`;
        const label = `${timeText(mean)}${interval} at ${rounded(point.heap)} MB`;
        return [{x: point.heap, y: Math.max(mean, floor), label, margin, curve: point.curve}];
    });
    // A logarithmic axis would spend most of its length on an interval that reaches down to zero.
    const strokes = points.flatMap(({x, y, label, margin, curve}) =>
        (margin ? [line(logs[0], [Math.max(y - margin, floor && y / 10), y + margin].map(end => ({x, y: end, label})),
            {label: curve, borderWidth: 1, borderDash: [], pointStyle: "line", pointRadius: 4})] : []));
    return points.length ? [line(logs[0], points, {label: points[0].curve, pointRadius: 3.5}), ...strokes] : [];
}

/** @param {Log[]} logs */
function drawSweep(logs) {
    /** @param {Log} log */
    const curveOf = log => logs.filter(other => other.hue === log.hue && other.isPeer === log.isPeer);
    const firsts = logs.filter(log => curveOf(log)[0] === log);
    const x = () => axis("heap in MB", rounded, {grace: "4%"});
    for (const measure of /** @type {const} */ (["wall", "cpu", "wait"])) {
        const isLogarithmic = measure === "wait";
        drawPlot({
            id: `sweep-${measure}`,
            datasets: log => curveDatasets(curveOf(log), measure, isLogarithmic ? SHORTEST : 0),
            x,
            y: points =>
                (isLogarithmic ? logAxis("", timeText, points.map(({y}) => y), 1.5) : axis("", timeText, {min: 0})),
            lack: () => "Pauses are not logged",
        }, firsts);
    }
}
