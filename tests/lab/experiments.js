// What compare and min-heap work out. Most tests run a mock, whose figures are known; the last ones run real JVMs.
"use strict";
const fs = require("fs");
const path = require("path");
const {assert, bin, compilePrograms, jdkTool, lab, refused, run, start, stats, succeeded, test, write} =
    require("./harness");
const {logOf} = require("./samples");

const VERSIONS = {
    gari: 'gari 0.1.0\njava version "17.0.1"',
    new: 'openjdk version "25.0.1"\nOpenJDK 64-Bit Server VM',
    twin: 'openjdk version "25.0.1"\nOpenJDK 64-Bit Server VM',
    old: 'java version "1.8.0_402"\nJava HotSpot(TM) 64-Bit Server VM',
    ibm: 'openjdk version "21.0.2"\nEclipse OpenJ9 VM',
};

function mock(name) {
    fs.mkdirSync(`${name}/bin`, {recursive: true});
    if (!fs.existsSync(`${name}/bin/java`)) fs.symlinkSync(path.join(__dirname, "mock-java"), `${name}/bin/java`);
    write(`${name}/bin/java.version`, `${VERSIONS[name]}\n`);
    return ["--java", name];
}

const flags = (...sets) => sets.flatMap(set => ["--flags", set]);
const rowsOf = (command, ...args) => JSON.parse(succeeded(lab([command, "--json", ...args])));
const column = (rows, key) => rows.map(row => row[key]);
const near = (actual, expected, tolerance) =>
    assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} ${expected}`);

test("the least heap is found to within 1 MB or 2%", () => {
    const needs = [1, 2, 23, 49, 200, 256, 257];
    const rows = rowsOf("min-heap", ...mock("gari"), ...flags(...needs.map(size => `-Dneeds=${size}`)), "--", "Main");
    const found = column(rows, "min_heap_mb");
    assert.deepEqual([...found.slice(0, 4), ...found.slice(5)], [1, 2, 23, 49, 256, null]);
    assert.ok(found[4] >= 200 && found[4] <= 204);
    assert.match(rows[6].failure, /OutOfMemoryError/);
    const search = (...args) => lab(["min-heap", ...mock("gari"), "--gc", "G1", ...args, "Main"]);
    assert.match(succeeded(search("--", "-Dneeds=23")), /^G1 +23 {2}22 MB: exit status 1: .*OutOfMemoryError$/m);
    assert.equal(succeeded(search("--csv", "--", "-Dneeds=23")),
        'name,vm,collector,flags,failure,min_heap_mb\n"G1","gari","G1","",,23\n');
    assert.equal(search("--", "-Dneeds=999").status, 1);
    refused(search("--heaps", "2x", "--"), /unknown option --heaps/);
});

test("multiples are of the least heap of any row, and the sweep's size is the one that counts", () => {
    const rows = rowsOf("compare", ...mock("gari"), ...flags("-Dneeds=40", "-Dneeds=20", "-Dneeds=30"),
        "--heaps", "4x,1.5X, 0.0625g,64MB", "--", "-Xmx204800k", "-cp", "a", "Main", "-Xmx");
    assert.deepEqual(column(rows, "heap_mb"), [30, 64, 80, 30, 64, 80, 30, 64, 80]);
    assert.deepEqual(rows.map(row => row.failure !== null), [true, ...Array(8).fill(false)]);
    assert.match(rows[1].last_line, /-Xmx204800k -cp a -Xmx65536k Main -Xmx$/);
    assert.deepEqual(Object.keys(rows[0]), Object.keys(rows[1]));
    assert.deepEqual(Object.keys(stats(logOf([1]))).filter(key => !(key in rows[0])), []);
    assert.deepEqual([rows[0].wall_ms, rows[0].max_ms, rows[0].collector], [null, null, "G1"]);
});

test("the program's -Xms follows the sweep if it is too large, or is its -Xmx", () => {
    const added = (...options) => rowsOf("compare", ...mock("gari"), "--gc", "G1", "--heaps", "16m,64m", "--",
        ...options, "Main").map(row => row.last_line.split(options.at(-1))[1]);
    assert.deepEqual(added("-XX:InitialHeapSize=32m"), [" -Xms16384k -Xmx16384k Main", " -Xmx65536k Main"]);
    assert.deepEqual(added("-Xms32m", "-Xmx32m"), [" -Xms16384k -Xmx16384k Main", " -Xms65536k -Xmx65536k Main"]);
});

test("an overhead is measured from the least distilled cost of the row's own JVM", () => {
    const rows = rowsOf("compare", ...mock("gari"), ...mock("new"),
        ...flags("-Dpause=1 -Dcpu=0.5", "-Dcpu=0.25"), "--", "Main");
    assert.deepEqual(column(rows, "gc_cpu_ms"), [0.5, null, 0.25, null]);
    for (const own of [[rows[0], rows[2]], [rows[1], rows[3]]]) {
        const wall = Math.min(...own.map(row => row.wall_ms - row.total_ms));
        const cpu = Math.min(own[0].cpu_ms - 0.5, own[1].cpu_ms - 0.25);
        for (const row of own) {
            near(row.wall_overhead_percent / 100 + 1, row.wall_ms / wall, 0.01 * row.wall_ms / wall);
            near(row.cpu_overhead_percent / 100 + 1, row.cpu_ms / cpu, 0.01 * row.cpu_ms / cpu);
        }
    }
});

// The pauses of three runs are 1, 2 and 3 ms above the flag, so their standard deviation is 1. Welch's test then tells
// rows apart from a difference of 2.27, and the intervals would overlap up to 4.97.
test("confidence intervals, ties and the verdict", () => {
    const args = [...mock("gari"), ...flags("-Dpause=13", "-Dpause=10", "-Dpause=12"), "--runs", "3", "--", "Main"];
    const rows = rowsOf("compare", ...args);
    assert.deepEqual(column(rows, "max_mean_ms"), [15, 12, 14]);
    assert.deepEqual(column(rows, "max_margin_ms"), [2.484, 2.484, 2.484]);
    const text = succeeded(lab(["compare", ...args]));
    assert.match(text, / 12\.0 ±2\.5 .* 11\.0-13\.0/);
    assert.match(text, /^Best for pauses: G1 -Dpause=10, .* over 13.0 ms. It cannot be told .* G1 -Dpause=12\.$/m);
    assert.match(text, /figures are gari's, and may not carry over/);
    assert.match(text, /\nBest for throughput: [^]*\nBest for memory: .*\n$/);
});

test("each JVM has its name, and gets options that it knows", () => {
    const rows = rowsOf("compare", ...["new", "twin", "old", "ibm"].flatMap(mock), "--gc", "G1,balanced", "--", "Main");
    assert.deepEqual(column(rows, "vm"),
        ["HotSpot 25.0.1 (new)", "HotSpot 25.0.1 (twin)", "HotSpot 1.8.0_402", "OpenJ9 21.0.2"]);
    assert.match(rows[2].last_line, /^-XX:\+UseG1GC -Xloggc:\S+ -XX:\+PrintGCDetails /);
    assert.match(rows[3].last_line, /^-Xgcpolicy:balanced -Xverbosegclog:\S+ Main$/);
    refused(lab(["compare", ...mock("ibm"), "--gc", "G1", "--", "Main"]), /no policy for OpenJ9/);
    refused(lab(["compare", "--gc", "gencon", "--", "Main"]), /--java names no such JVM/);
    refused(lab(["compare", "--java", "absent/java", "--", "Main"]), /cannot run absent\/java: No such file/);
    refused(lab(["compare", "--java", "/bin/true", "--", "Main"]), /is no JVM/);
});

test("--fail-if counts a figure, one that is missing, and a failed run", () => {
    const statusOf = (condition, ...sets) =>
        lab(["compare", ...mock("gari"), ...flags(...sets), "--fail-if", condition, "--", "Main"]).status;
    assert.equal(statusOf("max_ms>50", "-Dpause=1", "-Dpause=50"), 0);
    assert.equal(statusOf("max_ms>50", "-Dpause=1", "-Dpause=51"), 2);
    assert.equal(statusOf("max_ms>50", "-Dpause=1", "-Dneeds=999"), 2);
    assert.equal(statusOf("wall_margin_ms<0", "-Dpause=1"), 2);
    assert.equal(statusOf("heap_mb!=256", "-Dpause=1"), 0);
});

test("the CSV has a row for each, and the program's words stay text", () => {
    const csv = succeeded(lab(["compare", ...mock("gari"), "--gc", "G1,Z", "--csv", "--", "a,b"]))
        .trimEnd().split("\n");
    assert.match(csv[0], /^name,vm,collector,flags,failure,heap_mb,wall_ms,cpu_ms,gc_cpu_ms,.*,max_ms,.*,last_line$/);
    assert.match(csv[2], /^"ZGC","gari","ZGC","",,256,.*,"'-XX:\+UseZGC .* a,b"$/);
});

test("bad sweeps are refused before anything runs", () => {
    for (const sizes of ["96", "1,5x", "0x", "512k", "big", ",", "nanx"]) {
        refused(lab(["compare", "--heaps", sizes, "--", "Main"]), /--heaps needs sizes/);
    }
    refused(lab(["compare", "--heaps", "64m", ...flags("-Xmx1g"), "--", "Main"]), /would override the heap size/);
    refused(lab(["compare", "--fail-if", "wall>1", "--", "Main"]), /nearest is wall_ms/);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
    test(`${signal} keeps the finished rows, and ends the JVM`, async () => {
        const sweep = start(["compare", ...mock("gari"), ...flags("-Dpause=1", "-Dhangs"), "--heaps", "8m,16m",
            "--json", "-o", `${signal}.html`, "--", "Main"]);
        await sweep.until(/\[2\/4\] .* at 16 MB \.\.\. .*; about \d+ s left\n\[3\/4\]/);
        sweep.child.kill(signal);
        assert.equal(await sweep.ended, signal);
        assert.deepEqual(column(JSON.parse(sweep.stdout), "name"), ["G1 -Dpause=1 at 8 MB", "G1 -Dpause=1 at 16 MB"]);
        assert.match(fs.readFileSync(`${signal}.html`, "utf8"), /only the runs that had finished/);
    });
}

test("gari and HotSpot: the least heap is one in which the program completes", () => {
    compilePrograms();
    const program = ["-Xms28m", "-Xmx28m", "Churn", "20"];
    const rows = rowsOf("min-heap", "--gc", "Serial", "--hotspot", "--", ...program);
    assert.deepEqual(rows.map(row => [row.vm, row.collector]), [["gari", "Serial"], ["HotSpot", "Serial"]]);
    for (const {min_heap_mb: size} of rows) assert.ok(size > 16 && size < 28, `${size} MB for 16 that are kept`);
});

test("gari and HotSpot: a sweep has CPU times, and knows a heap that was overridden", () => {
    compilePrograms();
    const javas = ["--java", path.join(bin, "gari"), "--java", jdkTool("java"), "--gc", "Serial"];
    const rows = rowsOf("compare", ...javas, "--heaps", "8m,40m", "--", "Churn", "100");
    assert.deepEqual(rows.map(row => [row.vm.replace(/ .*/, ""), row.heap_mb, /OutOfMemoryError/.test(row.failure)]),
        [["gari", 8, true], ["gari", 40, false], ["HotSpot", 8, true], ["HotSpot", 40, false]]);
    for (const row of [rows[1], rows[3]]) {
        assert.ok(row.cpu_ms > 0 && row.longest_stop_ms >= row.max_ms && row.promotion_mb_per_s > 0);
        assert.ok(row.gc_cpu_ms !== null && row.gc_cpu_ms < row.cpu_ms);
    }
    assert.ok(rows[1].gc_cpu_ms > 0);
    const overridden = lab(["compare", "--gc", "G1", "--heaps", "40m", "--", `@${write("args", "-Xmx90m Churn 1")}`]);
    assert.match(overridden.stdout, /failed: it took a heap of 90.0 MB/);
});

// Three threads that never rest share one processor, so at any moment two of them wait.
test("a run that lacks CPU is named", () => {
    compilePrograms();
    const processor = fs.readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\d+)/)[1];
    const output = succeeded(run("taskset",
        ["-c", processor, path.join(bin, "gari-lab"), "compare", "--gc", "Serial", "--", "Ending", "spin"]));
    assert.equal(/^Lack of CPU: In runs of Serial,/m.test(output), fs.existsSync("/proc/self/schedstat"));
});
