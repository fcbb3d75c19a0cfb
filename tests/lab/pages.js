// The report's page in Chromium.
/* eslint-env browser */
/* global Chart */
"use strict";
const fs = require("fs");
const {withBrowser} = require("./browser");
const {assert, lab, succeeded, test, write} = require("./harness");
const {samples, logOf} = require("./samples");

function report(logs) {
    succeeded(lab(["report", ...Object.entries(logs).map(([name, text]) => write(name, text)), "-o", "page.html"]));
    return "page.html";
}

// Runs in the page. For each chart, its points by log, and how many of its pixels are coloured and not grey.
function readCharts() {
    return Object.fromEntries(Array.from(document.querySelectorAll("canvas:not([hidden])"), canvas => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
        let coloured = 0;
        for (let at = 0; at < data.length; at += 4) {
            coloured += data[at + 3] > 50 && Math.abs(data[at] - data[at + 2]) > 60;
        }
        const points = {};
        for (const set of Chart.getChart(canvas).data.datasets) {
            points[set.label] = (points[set.label] || []).concat(set.data);
        }
        return [canvas.id, {coloured, points}];
    }));
}

const pageTest = (name, logs, options, body) => test(name, () => withBrowser(async open => {
    const page = await open(report(logs()), options);
    await body(page, await page.evaluate(readCharts));
    assert.deepEqual(page.problems, []);
}));

const everyForm = () => Object.fromEntries(Object.values(samples).map(({text}, index) => [`form${index}`, text]));

for (const options of [{width: 1280}, {width: 360, dark: true}]) {
    pageTest(`every form of log is drawn, ${options.width} pixels wide`, everyForm, options, async (page, charts) => {
        assert.deepEqual(Object.keys(charts), ["pauses", "heap", "percentiles", "utilisation"]);
        for (const chart of Object.values(charts)) {
            assert.ok(chart.coloured > 200);
            assert.deepEqual(Object.keys(chart.points), Object.keys(everyForm()));
        }
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.width);
        const fits = () => [...document.querySelectorAll(".scrolls")].every(box => box.scrollWidth <= box.clientWidth);
        assert.ok(await page.evaluate(fits), "a table is wider than its card");
        const cells = await page.evaluate(() =>
            Array.from(document.querySelector("tbody tr").cells, cell => cell.textContent));
        assert.deepEqual(cells.slice(0, 5), ["form0", "Serial", "4.00 s", "4", "150"]);

        await page.evaluate(() => document.querySelector("#legend button").click());
        const redrawn = await page.evaluate(readCharts);
        for (const chart of Object.values(redrawn)) assert.ok(!chart.points.form0 && chart.points.form1);
    });
}

// The pauses lie at 100-110, 210-240 and 340-350 ms.
pageTest("the curves have the right points", () => ({one: logOf([10, 30, 10])}), {}, (_, charts) => {
    const stopped = time => [[100, 110], [210, 240], [340, 350]].some(([start, end]) => time >= start && time < end);
    for (const {x: window, y: share} of charts.utilisation.points.one.filter(point => point.x >= 30)) {
        let most = 0;
        for (let start = 0; start + Math.floor(window) <= 350; start++) {
            most = Math.max(most, Array.from({length: window}, (_, at) => start + at).filter(stopped).length);
        }
        assert.ok(Math.abs((1 - share / 100) * window - most) <= 1, `${share}% of ${window} ms`);
    }
    assert.deepEqual(charts.percentiles.points.one.map(({x, y}) => [x, y]), [[1, 10], [1.5, 10], [3, 30]]);
    assert.deepEqual(charts.pauses.points.one.map(({x, y}) => [x, y]), [[0.1, 10], [0.21, 30], [0.34, 10]]);
});

const NAME = "<!--<script>console.log(1)<img src=x onerror=console.log(2)>&amp;\"'";
const hostile = () => ({[NAME]: logOf([1], {heap: () => "Full (</script><b>cause) 2M->1M"})});
pageTest("names stay text", hostile, {}, async page => {
    assert.equal(await page.evaluate(() => document.querySelector("tbody th").textContent), NAME);
    const findings = await page.evaluate(() => document.querySelector("#findings").textContent);
    assert.match(findings, /was <\/script><b>cause\./);
});

const sparse = () => ({
    plain: "[1.0s] GC(0) Garbage Collection (Warmup) 50M(50%)->20M(20%)",
    untimed: "[GC 2K->1K(9K), 0.0 secs]",
});
pageTest("what is not logged is said, and not drawn", sparse, {}, async (page, charts) => {
    assert.deepEqual(Object.keys(charts), ["heap", "percentiles"]);
    const text = await page.evaluate(() => document.body.innerText);
    assert.ok(text.includes("not logged; -Xlog:gc* would"));
    assert.ok(text.includes("Pauses are not logged in: plain. No time stamps in: untimed."));
    assert.doesNotMatch(text, /no pauses/i);
});

const idle = () => ({busy: logOf([1]), idle: "[0.004s][info][gc] Using G1\n"});
pageTest("a run without pauses is called so, and no caption depends on the theme", idle, {dark: true}, async page => {
    const text = await page.evaluate(() => document.getElementById("charts").innerText);
    assert.match(text, /No pauses in: idle\./);
    assert.doesNotMatch(text, /dark|pale|light|not logged/);
});

const troubled = () => ({
    stalled: `${logOf([1])}[0.2s][info][gc] Relocation Stall (main) 2.000ms\n`,
    mixed: logOf([1, 2, 3, 4, 5, 6]).replace(/.*GC\((\d)\).*\n/g, (line, id) =>
        line + line.replace(/GC\(\d/, `GC(5${id}`).replace("[0.", "[9.")),
});
pageTest("stalls have their kind, and mixed JVMs no utilisation", troubled, {}, async (page, charts) => {
    assert.match(charts.pauses.points.stalled.pop().label, /^Relocation stall, 2 ms/);
    assert.deepEqual(charts.utilisation.points.mixed, []);
    assert.match(await page.evaluate(() => document.body.innerText), /Several JVMs are mixed in: mixed\./);
});

// The log's first pause began 7,200.09 seconds after its JVM.
const rotated = () => ({whole: logOf([1]), late: "[7200.100s][info][gc] GC(90) Pause Young 9M->1M(9M) 10.000ms\n"});
pageTest("the origin of a rotated log's times is named", rotated, {}, async (page, charts) => {
    assert.equal(charts.pauses.points.late[0].x, 0);
    assert.equal(await page.evaluate(() => document.getElementById("origins").innerText),
        "In late, time 0 is the log's first record, 7200.090 s after the JVM's start.");
});

// Fifty long pauses come in a row, so that they share a slice of the time axis.
const lengthOf = (_, id) => (id >= 777000 && id < 777050 ? id - 776800 : 1 + id % 97 / 50);
const million = () => ({long: logOf(Array.from({length: 1e6}, lengthOf))});
pageTest("a million pauses make a small page that shows the longest", million, {}, (_, charts) => {
    assert.ok(fs.statSync("page.html").size < 500e3);
    assert.equal(charts.pauses.points.long.filter(point => point.y >= 200).length, 50);
    assert.equal(charts.percentiles.points.long.pop().y, 249);
});

test("the harness notices an error", () => withBrowser(async open => {
    const page = await open(write("broken.html", "<script>missing()</script>"));
    assert.match(page.problems.join(), /missing is not defined/);
}));
