// The arithmetic of stats, what it says of things that a log lacks, and its findings.
"use strict";
const {assert, expect, lab, stats, succeeded, test} = require("./harness");
const {logOf} = require("./samples");

test("percentiles are nearest ranks", () => {
    const lengths = Array.from({length: 200}, (_, index) => index * 7 % 200 + 1);
    expect(stats(logOf(lengths)), {pauses: 200, mean_ms: 100.5, p50_ms: 100, p95_ms: 190, p99_ms: 198, max_ms: 200});
    expect(stats(logOf([3])), {p50_ms: 3, p99_ms: 3});
});

const mixed = logOf([1, 300, 3], {heap: id => (id === 1 ? "Full (System.gc()) 20M->10M" : "Young 20M->10M")});

test("the text has a row for each kind", () => {
    const text = succeeded(lab(["stats"], mixed));
    assert.match(text, /^Time paused +50\.3%$/m);
    assert.match(text, /^All +3 +304 +101 +3\.00 +300 +300 +300\nYoung +2 +4\.00 +2\.00 +1\.00 .*\nFull +1 +300 /m);
    assert.match(text, /1 full collection stopped the program for 300 ms, which is 98\.7% .* was System\.gc\(\)\./);
});

test("the CSV has the same", () => {
    const rows = succeeded(lab(["stats", "--csv"], mixed)).trimEnd().split("\n").map(row => row.split(","));
    assert.deepEqual(rows.map(row => row.slice(2, 5).join()),
        ["kind,pauses,total_ms", '"All",3,304', '"Young",2,4', '"Full",1,300']);
    assert.ok(rows.every(row => row.length === rows[0].length));
});

test("a later part of a log covers only its own time", () => {
    const late = logOf(Array(20).fill(100), {gap: 900}).split("\n").slice(11).join("\n");
    expect(stats(late), {pauses: 10, span_ms: 9100, allocation_mb_per_s: 10});
});

test("ZGC's plain log has no pauses, and says so", () => {
    const text = `[0.010s][info][gc] Using The Z Garbage Collector
[1.000s][info][gc] GC(0) Garbage Collection (Warmup) 50M(50%)->20M(20%)\n`;
    expect(stats(text), {pauses: null, total_ms: null, max_ms: null, paused_percent: null, stalls: 0,
        allocation_is_lower_bound: true, not_logged: {pauses: "-Xlog:gc*"}});
    assert.match(succeeded(lab(["stats"], text)), /^Pauses: .*not logged; -Xlog:gc\* would/m);
    assert.match(succeeded(lab(["stats", "--csv"], text)), /"All",not logged,not logged/);
});

test("ZGC's phases alone have no stalls", () => {
    const text = "[1.000s][info][gc,phases] GC(0) Pause Mark Start 0.010ms\n";
    expect(stats(text), {pauses: 1, stalls: null, not_logged: {stalls: "-Xlog:gc*", heap: "-Xlog:gc*"}});
});

test("a log that shows collections but not their pauses says so", () => {
    const unified = `${logOf([])}[1.000s][info][gc,heap] GC(0) DefNew: 20480K->2048K(22528K)\n`;
    expect(stats(unified), {pauses: null, topics: ["Pauses", "Stalls", "Heap sizes"]});
    const legacy = "{Heap before GC invocations=1 (full 0):\n PSYoungGen      total 9216K, used 8192K\n";
    expect(stats(legacy), {pauses: null});
    assert.doesNotMatch(succeeded(lab(["stats"], legacy)), /-Xlog|No pauses/);
});

test("a log of JDK 8 is advised only of flags that JDK 8 has", () => {
    const stopped = "1.0: Total time for which application threads were stopped: 0.0010000 seconds\n";
    const texts = ["[GC 20K->10K(90K), 0.001 secs]\n", "CommandLine flags: -XX:+PrintGC -XX:+UseParallelGC\n", stopped];
    for (const text of texts) assert.doesNotMatch(succeeded(lab(["stats"], text)), /-Xlog/);
});

test("stalls in a barrier count beside those of allocation", () => {
    const messages = ["Using The Z Garbage Collector", "Allocation Stall (main) 4.000ms",
        "Reference Stall (a (b)) 2.000ms", "Relocation Stall (main) 0.125ms", "Relocation Stall (main) 0.125ms"];
    for (const decorators of ["[1.000s][info][gc] ", "[1.000s] ", ""]) {
        const summary = stats(messages.map(message => `${decorators}${message}\n`).join(""));
        expect(summary, {stalls: 4, stall_total_ms: 6.25, stall_max_ms: 4, warnings: []});
        assert.match(summary.findings[0].text, /waited for the collector 4 times.* In 3 cases, a barrier/);
    }
});

test("a burst of equal stalls is not taken for lines that came twice", () => {
    const stall = length => `[1.000s][info][gc] Allocation Stall (main) ${length}ms\n`;
    const blank = "[0.500s][info][gc,stats] \n";
    expect(stats(logOf([1]) + blank.repeat(2) + stall("0.010").repeat(5)), {stalls: 5});
    expect(stats(logOf([1]) + stall("7.000").repeat(2)), {stalls: 1});
    const stretch = `${stall("0.010")}[3.000s][info][gc] GC(1) Pause Young 20M->10M(90M) 1.000ms\n`;
    expect(stats(logOf([1]) + stretch.repeat(2)), {pauses: 2, stalls: 1, warnings: []});
});

test("ZGC's marking ends twice in a millisecond only if it went on in between", () => {
    const lines = (...messages) => messages.map(text => `[1.000s][info][gc,phases] GC(3) ${text} 0.001ms\n`).join("");
    const attempt = lines("Concurrent Mark Continue", "Pause Mark End");
    expect(stats(lines("Concurrent Mark", "Pause Mark End") + attempt + attempt), {pauses: 3});
    expect(stats(lines("Concurrent Mark", "Pause Mark End", "Concurrent Mark Free").repeat(2)), {pauses: 1});
});

test("ZGC's two young collections in a major cycle are not taken for lines that came twice", () => {
    const young = ["Pause Mark Start 0.001ms", "Concurrent Mark 0.010ms", "Pause Mark End 0.001ms",
        "Concurrent Select Relocation Set 0.002ms", "Pause Relocate Start 0.000ms"];
    const text = young.map(message => `[1.000s][info][gc,phases] GC(3) Y: ${message}\n`).join("");
    expect(stats(text + text), {pauses: 6});
});

const stoppedFor = "Total time for which application threads were stopped: 3.0020000 seconds";
const safepoint = 'Safepoint "SerialCollectForAllocation", Time since last: 9 ns, Reaching safepoint: 3000000000 ns';
const slowStops = {
    "JDK 8": `1.000: [GC 20K->10K(90K), 0.001 secs]\n5.000: ${stoppedFor}, Stopping threads took: 3.0000000 seconds`,
    "JDK 11": `${logOf([1])}[5.000s][info][safepoint] ${stoppedFor}, Stopping threads took: 3.0000000 seconds`,
    "JDK 17": `${logOf([1])}[5.000s][info][safepoint] ${safepoint}, Cleanup: 5 ns, At safepoint: 7 ns, ` +
        "Total: 3002000000 ns",
    "JDK 25": `${logOf([1])}[5.000s][info][safepoint] ${safepoint}, At safepoint: 7 ns, Leaving safepoint: 5 ns, ` +
        "Total: 3002000000 ns, Threads: 0 runnable, 10 total",
};
for (const [version, text] of Object.entries(slowStops)) {
    test(`a long time to safepoint is a finding in ${version}`, () =>
        expect(stats(text), {max_ms: 1, longest_stop_ms: 3002, topics: ["Time to safepoint"], warnings: []}));
}

test("a long stop that is no pause is a finding, and one that is not logged is null", () => {
    const text = `1.000: [GC 20K->10K(90K), 0.001 secs]\n5.000: ${stoppedFor}`;
    expect(stats(text), {longest_stop_ms: 3002, topics: ["Long stop"]});
    expect(stats(logOf([1])), {longest_stop_ms: null});
});

test("a log without time stamps has no rates", () => {
    const lacking = {pauses: 1, span_ms: null, paused_percent: null, allocation_mb_per_s: null};
    expect(stats("[GC 20K->10K(90K), 0.001 secs]"), {...lacking, not_logged: {time: "-XX:+PrintGCTimeStamps"}});
    expect(stats("GC(0) Pause Young 2M->1M(9M) 1.000ms"), {...lacking, not_logged: {time: "-Xlog:gc*::uptime"}});
});

test("a run without a collection has no pauses", () => {
    expect(stats(logOf([])), {pauses: 0, total_ms: 0, max_ms: 0, mean_ms: null, topics: ["No pauses"]});
});

// Each young collection finds 20 MB more and keeps `kept` of it. Every tenth pause is a full one, which leaves `live`.
function generations(kept, live) {
    let used = 10;
    const heap = id => {
        const before = used + 20;
        used = id % 10 === 9 ? live(id) : used + kept;
        return `${id % 10 === 9 ? "Full" : "Young"} (Allocation Failure) ${before}M->${used}M`;
    };
    return logOf(Array(80).fill(1), {heap});
}

test("findings tell promotion from a leak, and both from health", () => {
    expect(stats(generations(0, () => 10)), {topics: ["Full collections"]});
    expect(stats(generations(10, () => 10)), {topics: ["Full collections", "Early promotion"]});
    expect(stats(generations(5, id => 15 + 5 * id)), {topics: ["Full collections", "Growing live set"]});
    const warmingUp = logOf(Array(80).fill(1), {heap: id => `Full 900M->${Math.min(10 * id, 360 + id)}M`});
    expect(stats(warmingUp), {topics: ["Full collections"]});
    const filling = logOf(Array(80).fill(1), {heap: id => `Full 100M->${Math.min(20 + 2 * id, 98)}M`});
    expect(stats(filling), {topics: ["Full collections", "Growing live set"]});
    const quick = [33, 68, 102, 123, 123].map((size, id) => `[9.${id}s] GC(${id}) Pause Full ${size}M->${size}M 1ms`);
    expect(stats(["[0.001s] Using Serial", ...quick].join("\n")), {topics: ["Full collections", "Growing live set"]});
    const cycles = logOf(Array(80).fill(1), {heap: id => `Count (Allocation Failure) 100M->${id + 11}M`});
    expect(stats(cycles), {topics: ["Growing live set"]});
    const uncollected = logOf(Array(80).fill(1), {heap: id => `Young ${id + 30}M->${id + 11}M`});
    expect(stats(uncollected), {topics: ["Nothing stands out"]});
});
