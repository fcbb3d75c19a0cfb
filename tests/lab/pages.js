// The pages of report, compare and heap in Chromium.
/* eslint-env browser */
/* global Chart */
"use strict";
const fs = require("fs");
const path = require("path");
const zlib = require("zlib");
const {withBrowser} = require("./browser");
const {assert, bin, compilePrograms, jdkTool, lab, refused, run, succeeded, test, write} = require("./harness");
const {samples, logOf, withDates} = require("./samples");

function report(logs) {
    succeeded(lab(["report", ...Object.entries(logs).map(([name, text]) => write(name, text)), "-o", "page.html"]));
    return "page.html";
}

// Runs in the page. For each chart, its points by log, and how many of its pixels are coloured and not grey.
function readCharts() {
    return Object.fromEntries(Array.from(document.querySelectorAll("#charts > figure canvas:not([hidden])"), canvas => {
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

// The tests share one browser, which the last closes.
let opener, close, closed;
async function inBrowser(action) {
    opener = opener || new Promise((resolve, reject) => {
        closed = withBrowser(open => new Promise(done => {
            close = done;
            resolve(open);
        })).catch(reject);
    });
    return action(await opener);
}

const pageTest = (name, logs, options, body) => test(name, () => inBrowser(async open => {
    const page = await open(report(logs()), options);
    await body(page, await page.evaluate(readCharts));
    assert.deepEqual(page.problems, []);
}));

async function assertFits(page, width) {
    await page.evaluate(() => document.querySelectorAll("details").forEach(details => (details.open = true)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const fits = () => [...document.querySelectorAll(".scrolls")].every(box => box.scrollWidth <= box.clientWidth);
    assert.ok(await page.evaluate(fits), "a table is wider than its card");
}

const everyForm = () => Object.fromEntries(Object.values(samples).map(({text}, index) => [`form${index}`, text]));

for (const options of [{width: 1280}, {width: 360, dark: true}]) {
    pageTest(`every form of log is drawn, ${options.width} pixels wide`, everyForm, options, async (page, charts) => {
        assert.deepEqual(Object.keys(charts), ["pauses", "heap", "percentiles", "utilisation"]);
        for (const chart of Object.values(charts)) {
            assert.ok(chart.coloured > 200);
            assert.deepEqual(Object.keys(chart.points), Object.keys(everyForm()));
        }
        await assertFits(page, options.width);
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

pageTest("no line breaks inside a flag", hostile, {width: 400}, async page => {
    const flags = await page.evaluate(() =>
        Array.from(document.querySelectorAll(".flag"), flag => [flag.textContent, getComputedStyle(flag).display]));
    assert.deepEqual(flags[0], ["-Xmx.", "inline-block"]);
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
    const cells = await page.evaluate(() =>
        Array.from(document.querySelectorAll("#table tbody tr")[1].cells, cell => cell.textContent));
    assert.deepEqual([cells[1], cells[10], cells[12]], ["unknown", "unknown", "unknown"]);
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

// Runs in the page.
function readAxis(id) {
    const {options, ticks, min, max} = Chart.getChart(id).scales.x;
    return {title: options.title.text, labels: ticks.map(tick => tick.label), min, max};
}

const dated = () => ({night: withDates(logOf([10, 20, 40, 80], {gap: 1000}))});
pageTest("the axes have the wall clock, and a drag zooms all charts", dated, {}, async (page, charts) => {
    const {title, labels} = await page.evaluate(readAxis, "heap");
    assert.deepEqual([title, labels.slice(0, 2)], ["from 2025-03-11 23:59:59, UTC+01:00", ["23:59:59", "00:00:00"]]);
    assert.equal(charts.pauses.points.night[0].label, "Young, 10 ms, at 2025-03-12 00:00:00.000");

    const [from, to, y] = await page.evaluate(() => {
        const {canvas, scales: {x}} = Chart.getChart("pauses");
        canvas.scrollIntoView();
        const {left, top} = canvas.getBoundingClientRect();
        return [...[1.5, 3.5].map(seconds => left + x.getPixelForValue(x.min + seconds)), top + 50];
    });
    await page.drag([from, y], [to, y]);
    const zoomed = await page.evaluate(readCharts), axis = await page.evaluate(readAxis, "heap");
    assert.ok(Math.abs(axis.max - axis.min - 2) < 0.05);
    assert.deepEqual(zoomed.pauses.points.night.map(point => point.y), [20, 40]);
    assert.deepEqual(zoomed.percentiles.points.night.map(point => point.y), [20, 40]);
    const whole = zoomed.utilisation.points.night.pop();
    assert.ok(Math.abs(whole.y - 100 * (1 - 60 / whole.x)) < 1e-6, `${whole.y}% of ${whole.x} ms`);
    assert.ok(zoomed.utilisation.points.night.every(point => point.x > 1000 || point.x < 40 ||
        Math.abs(point.y - 100 * (1 - 40 / point.x)) < 1e-6));

    await page.evaluate(() => document.getElementById("unzoom").click());
    assert.deepEqual((await page.evaluate(readCharts)).percentiles.points, charts.percentiles.points);
});

// These have the widest cells that there are.
const wide = [
    "[1.0s] GC(0) Garbage Collection (Warmup) 50000M(50%)->20M(20%)\n",
    logOf([1e7, 2e7]).replace("Serial", "Shenandoah") +
        "[30001.000s][info][gc] Allocation Stall (a) 12345.0ms\n[30001.000s][info][gc] 9999 of 1 ms ( 1%): <total>",
];
const many = () => Object.fromEntries(Array.from({length: 22}, (_, index) =>
    [`production-eu-west-shop-${index}.log`, wide[index] || logOf([index, 5])]));
for (const options of [{width: 1280}, {width: 400, dark: true}]) {
    pageTest(`22 logs stay readable, ${options.width} pixels wide`, many, options, async page => {
        await assertFits(page, options.width);
        const colours = await page.evaluate(() =>
            Array.from(document.querySelectorAll("#table tbody tr"), row => row.style.getPropertyValue("--color")));
        assert.equal(new Set(colours).size, 22);
        const lanes = await page.evaluate(() => {
            const {y} = Chart.getChart("heap").scales;
            return {count: y.ticks.length, height: y.height / y.ticks.length};
        });
        assert.ok(lanes.count === 22 && lanes.height > 18, JSON.stringify(lanes));
    });
}

test("a sweep has its verdict and its curves", () => inBrowser(async open => {
    compilePrograms();
    succeeded(lab(["compare", "--gc", "Serial,G1", "--heaps", "8m,32m,64m", "--runs", "2", "-o", "sweep.html",
        "--", "Churn", "40"]));
    for (const options of [{width: 1280}, {width: 400, dark: true}]) {
        const page = await open("sweep.html", options);
        await assertFits(page, options.width);
        assert.match(await page.evaluate(() => document.getElementById("verdict").innerText), /Best for pauses\. /);
        const curves = id => Chart.getChart(id).data.datasets.filter(set => set.borderWidth === 2)
            .map(set => [set.label, ...set.data.map(point => point.x)]);
        for (const id of ["sweep-wall", "sweep-cpu", "sweep-wait"]) {
            assert.deepEqual(await page.evaluate(curves, id), [["Serial", 32, 64], ["G1", 32, 64]]);
        }
        await page.evaluate(() => ["#sizes", "#legend"].forEach(id => document.querySelector(`${id} button`).click()));
        assert.deepEqual(Object.keys((await page.evaluate(readCharts)).pauses.points), ["G1 at 32 MB"]);
        assert.deepEqual(page.problems, []);
    }
}));

test("a dump's page has its tree, its paths and what grew", () => inBrowser(async open => {
    compilePrograms();
    succeeded(run(path.join(bin, "gari"), ["-Xmx64m", "Growing", "before.hprof", "after.hprof"]));
    fs.renameSync("after.hprof", NAME);
    succeeded(lab(["heap", "before.hprof", NAME, "-o", "heap.html"]));
    assert.equal(fs.statSync("heap.html").mode & 0o077, 0);
    for (const options of [{width: 1280}, {width: 400, dark: true}]) {
        const page = await open("heap.html", options);
        const textOf = id => page.evaluate(name => document.getElementById(name).innerText, id);
        await assertFits(page, options.width);
        assert.equal(await textOf("subject"), NAME);
        assert.match(await textOf("growth"), /static Growing\.SHOP\.orders\.table/);
        assert.match(await textOf("suspects"), /static Growing\.SHOP\n[^]*\.stock\n/);
        await page.evaluate(() => document.querySelector('#tree [title^="java.util.LinkedList:"]').click());
        assert.match(await textOf("chosen"), /static Growing\.SHOP\n+Growing\$Shop\n\.notes\njava\.util\.LinkedList$/);
        const titles = await page.evaluate(() =>
            Array.from(document.querySelectorAll("#tree button"), box => box.title));
        assert.deepEqual(titles.map(title => title.replace(/:.*/, "")),
            ["The heap", "class Growing", "Growing$Shop", "java.util.LinkedList", "5,000 java.util.LinkedList$Node"]);
        assert.deepEqual(page.problems, []);
    }
}));

test("flight recordings of gari and of HotSpot", () => inBrowser(async open => {
    succeeded(run(jdkTool("javac"), ["-d", ".", path.join(__dirname, "../clients/targets/Busy.java")]));
    for (const [java, width] of [[path.join(bin, "gari"), 1280], [jdkTool("java"), 400]]) {
        succeeded(run(java, ["-Xmx64m", "-XX:StartFlightRecording=filename=run.jfr,settings=profile", "Busy", "500",
            "<b>"]));
        succeeded(lab(["report", write("run.jfr.gz", zlib.gzipSync(fs.readFileSync("run.jfr"))), "-o", "flight.html"]));
        const page = await open("flight.html", {width});
        const textOf = id => page.evaluate(name => document.getElementById(name).innerText, id);
        const boxes = id => page.evaluate(name => Array.from(document.querySelectorAll(`#${name} button`),
            box => box.title), id);
        await assertFits(page, width);
        assert.match(await textOf("subject"), /Busy 500 <b> on /);
        assert.match((await boxes("time")).join(), /Busy\.compute:\d+: \d+ samples/);
        assert.match(await textOf("allocation"), /Busy\.allocate:\d+\s+byte\[\]\s+[\d.]+ MB/);
        assert.match(await textOf("waits"), /Busy\.waitInEveryWay:\d+\s+parked\s+[\d.]+ m?s/);
        assert.ok(await page.evaluate(() => document.querySelectorAll("#pauses div").length) > 3);
        await page.evaluate(() => {
            document.getElementById("by-line").click();
            document.querySelector('#allocation [title^="new byte[]"]').click();
        });
        assert.deepEqual((await boxes("allocation")).map(title => title.replace(/: .*/, "")),
            ["All", "Busy.main", "Busy.allocate", "new byte[]"]);
        assert.deepEqual(page.problems, []);
    }
    const cut = write("cut.jfr", fs.readFileSync("run.jfr").subarray(0, 5000));
    refused(lab(["report", cut, "-o", "flight.html"]), /cut\.jfr is a damaged or unfinished flight recording/);
    refused(lab(["report", "run.jfr", cut, "-o", "flight.html"]), /drawn alone/);

    // The reader is a child process. A gari-lab that is killed while that runs leaves no copy of the recording.
    fs.mkdirSync("scratch");
    succeeded(run("sh", ["-c", `TMPDIR=scratch "$0" report run.jfr -o flight.html &
        until grep -q . /proc/$!/task/$!/children; do sleep 0.01; done
        kill -KILL $! $(cat /proc/$!/task/$!/children)`, path.join(bin, "gari-lab")]));
    assert.deepEqual(fs.readdirSync("scratch"), []);
}));

test("the harness notices an error", () => inBrowser(async open => {
    const page = await open(write("broken.html", "<script>missing()</script>"));
    assert.match(page.problems.join(), /missing is not defined/);
}).finally(() => close() || closed));
