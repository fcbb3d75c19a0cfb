// What stats says of when and why: dates, ranges, the longest stops, advice, and --fail-if.
/* eslint-disable max-len */
"use strict";
const {assert, expect, lab, refused, stats, succeeded, test, write} = require("./harness");
const {samples, logOf, openj9Log, withDates} = require("./samples");

// The pauses end at 1.010, 2.030, 3.070 and 4.150 s. Midnight falls at 1 s.
const plain = logOf([10, 20, 40, 80], {gap: 1000}), dated = withDates(plain);
const within = (text, ...range) => JSON.parse(succeeded(lab(["stats", "--json", ...range], text)))[0];

test("dates are shown in the log's own zone", () => {
    expect(stats(dated), {start_time: "2025-03-11T23:59:59.000+01:00", end_time: "2025-03-12T00:00:03.150+01:00"});
    assert.match(succeeded(lab(["stats"], dated)), /^From +2025-03-11 23:59:59.000\+01:00, when the JVM started$/m);
    assert.match(succeeded(lab(["stats"], dated)), /^2025-03-12 00:00:03.070\+01:00 +80.0 +Young/m);
    expect(stats(plain), {start_time: null, start_uptime_ms: 0});
    const legacy = stats(samples["JDK 8's Serial, with tables inside a record"].text);
    assert.equal(legacy.worst_stops[0].time, "2020-01-01T10:00:02.000+01:00");
});

test("each run of a file, and each side of a jump of the clock, has its own dates", () => {
    const second = withDates(logOf([500]), "2025-04-01T12:00:00");
    const {time, uptime_ms} = stats(dated + second).worst_stops[0];
    assert.deepEqual([time, uptime_ms], ["2025-04-01T12:00:00.100+01:00", 100]);
    const summer = dated.replace("00:00:03.150+0100", "01:00:03.150+0200").replace("80.000ms", "0.000ms");
    expect(stats(summer), {end_time: "2025-03-12T01:00:03.150+02:00", span_ms: 4150});
});

test("a finding in a log that starts late gives the JVM's uptime", () => {
    const text = "[7200.100s][info][gc] GC(90) Pause Young 9M->1M(9M) 10.000ms\n[7205.000s][info][safepoint] " +
        'Safepoint "ThreadDump", Time since last: 9 ns, Reaching safepoint: 7 ns, Total: 3000000000 ns\n';
    assert.match(stats(text).findings[0].text, /for ThreadDump, ending at uptime 7205\.000 s/);
    assert.match(succeeded(lab(["stats"], text)), /^From +uptime 7200\.090 s$/m);
});

test("every form of a range picks the same pauses", () => {
    const ranges = [["2", "3.5"], ["2000ms", "3,5 S"], ["00:00:01", "0:00:02.5"], ["23:00:01Z", "23:00:02.5+00:00"],
        ["2025-03-12T00:00:01", "2025-03-12 00:00:02.500"], ["2025-03-11T18:00:01-0500", "2025-03-12T00:00:02.5+01:00"]];
    for (const [from, to] of ranges) {
        expect(within(dated, "--from", from, "--to", to),
            {pauses: 2, total_ms: 60, span_ms: 1500, paused_percent: 4, start_uptime_ms: 2000});
    }
    expect(within(dated, "--from", "23:00"), {pauses: 4, span_ms: 4150});
    expect(within(dated, "--to", "2025-03-12"), {pauses: 1});
    expect(within(dated, "--from", "1.2", "--to", "1.5"), {pauses: 0, max_ms: 0});
    expect(within(openj9Log([[10, "scavenge"], [20, "global"]]), "--from", "09:00:01.5"), {total_ms: 20});
});

test("a range holds whole pauses, and what is known of them", () => {
    expect(within(plain, "--from", "4.1", "--to", "4.11"), {total_ms: 80, span_ms: 80});
    const {text} = samples["unified G1"];
    expect(within(text, "--to", "2.5"), {topics: ["Humongous allocations"]});
    expect(within(text, "--from", "2.5"), {topics: ["Failed evacuation"]});
});

test("a range that cannot be found is refused with the cause", () => {
    const cases = [[plain, "09:00", /has no dates/], [plain, "1h", /outside the range: it goes from uptime 0.000 s to/],
        [plain, "soon", /needs an uptime such as/], [plain, "1,000", /decimals or thousands/],
        [dated, "2025-02-30", /needs an uptime/], [dated, "25:00", /needs an uptime/],
        ["[GC 2K->1K(9K), 0.1 secs]", "1", /no time stamps/], [plain + logOf([1, 2], {gap: 900}), "1", /more than once/],
        [withDates(logOf([1, 1], {gap: 86400e3})), "12:00", /give the date too/],
        [openj9Log([[1, "global"]]), "09:00Z", /does not name its time zone/]];
    for (const [text, from, cause] of cases) refused(lab(["stats", "--from", from], text), cause);
    refused(lab(["stats", "--from", "3", "--to", "2"], plain), /--to comes before --from/);
    const result = lab(["stats", "--from", "3", write("short.log", logOf([1])), write("long.log", plain)]);
    assert.match(succeeded(result), /^long.log\n/);
    assert.match(result.stderr, /^Warning: short.log lies outside the range/);
});

const detailed = `[0.001s][info][gc] Using G1
[0.001s][info][gc,init] Heap Region Size: 2M
[0.500s][info][gc,marking] GC(0) Preclean SoftReferences 3.000ms
[0.500s][info][gc,marking] GC(0) Concurrent Preclean 4.000ms
[0.600s][info][gc] GC(0) Pause Remark 20M->20M(90M) 5.000ms
[0.700s][info][gc,cpu] GC(0) User=0.01s Sys=0.00s Real=0.01s
[0.700s][info][gc,cpu] GC(0) User=0.00s Sys=0.00s Real=0.10s
[1.000s][info][gc,phases] GC(1)   Pre Evacuate Collection Set: 1.0ms
[1.000s][info][gc,phases] GC(1)   Evacuate Collection Set: 290.0ms
[1.000s][debug][gc,phases] GC(1)     Code Roots Fixup: 2.0ms
[1.000s][info][gc,heap] GC(1) Old regions: 2->5
[1.000s][info][gc,metaspace] GC(1) Metaspace: 4096K(5000K)->2048K(5000K) NonClass: 81K(192K)->81K(192K)
[1.000s][info][gc] GC(1) Pause Young (Normal) (Metadata GC Threshold) 20M->10M(90M) 300.000ms
[1.000s][info][gc,cpu] GC(1) User=0.02s Sys=0.01s Real=0.30s
[1.000s][info][safepoint] Safepoint "G1Collect", Time since last: 9 ns, Reaching safepoint: 2000000 ns, Total: 303000000 ns
[2.000s][info][safepoint] Safepoint "ThreadDump", Time since last: 9 ns, Reaching safepoint: 1000 ns, Total: 7000000 ns
`;

test("the longest stops have their cause, phases and time to safepoint, and each pause counts once", () => {
    const [young, dump, remark, ...rest] = stats(detailed).worst_stops;
    assert.deepEqual(young, {time: null, uptime_ms: 697, kind: "Young (Normal)", cause: "Metadata GC Threshold",
        stop_ms: 303, pause_ms: 300, to_safepoint_ms: 2, cpu_ms: 30,
        phases: [{phase: "Evacuate Collection Set", ms: 290}, {phase: "Pre Evacuate Collection Set", ms: 1}]});
    assert.deepEqual([dump.kind, dump.pause_ms, remark.phases, remark.cpu_ms, rest], ["ThreadDump", null, [], 10, []]);
    const lengths = Array.from({length: 30}, (_, index) => index * 7 % 30 + 1);
    assert.deepEqual(stats(logOf(lengths)).worst_stops.map(stop => stop.stop_ms), [30, 29, 28, 27, 26, 25, 24, 23, 22, 21]);
});

test("a full collection inside a young one lends it its phases", () => {
    const phasesOf = name => stats(samples[name].text).worst_stops[0].phases.map(({phase}) => phase);
    assert.deepEqual(phasesOf("unified Serial, with a full collection inside a young one"), ["Phase 1: Mark live objects"]);
    assert.deepEqual(phasesOf("JDK 8's Serial, with tables inside a record"), ["Tenured", "Class Histogram", "DefNew"]);
});

test("promotion, Metaspace, causes and a lack of CPU", () => {
    const summary = stats(detailed);
    expect(summary, {promotion_mb_per_s: 6, metaspace_mb: 2, topics: ["Lack of CPU", "Growing Metaspace"]});
    assert.match(summary.findings[0].text, /In 1 pause, .* at uptime 0\.700 s, took 300 ms and got 30\.0 ms of CPU/);
    assert.deepEqual(summary.causes.map(({cause, total_ms}) => [cause, total_ms]), [["Metadata GC Threshold", 300]]);
    assert.deepEqual(stats(samples["generational ZGC"].text).causes.map(({cause}) => cause), ["Warmup"]);
    const legacy = times => "1.900: [GC [PSYoungGen: 9216K->1024K(9999K)] 10240K->6144K(30000K), 0.1000000 secs] " +
        `[Times: ${times} secs]\n`;
    expect(stats(legacy("user=0.01 sys=0.00, real=0.10")), {promotion_mb_per_s: 2, topics: ["Lack of CPU"]});
    expect(stats(legacy("user=0.05 sys=0.04, real=0.10")), {topics: ["Nothing stands out"]});
    assert.match(succeeded(lab(["stats"], plain)), /^Promotion rate +not logged; -Xlog:gc\* would/m);
});

test("each trouble names a flag that suits the JVM", () => {
    const flagsOf = text => stats(text).findings.map(({flag, text: sentence}) => sentence.includes(flag) && flag);
    assert.deepEqual(flagsOf(detailed), ["-XX:ParallelGCThreads", "-XX:MetaspaceSize"]);
    assert.deepEqual(flagsOf(samples["unified G1"].text), ["-XX:InitiatingHeapOccupancyPercent", "-XX:G1HeapRegionSize"]);
    assert.deepEqual(flagsOf(samples["JDK 8's CMS, with records inside records"].text),
        ["-Xmx", "-XX:CMSInitiatingOccupancyFraction"]);
    assert.deepEqual(flagsOf(logOf([1], {heap: () => "Full (System.gc()) 2M->1M"})), ["-XX:+DisableExplicitGC"]);
    assert.deepEqual(flagsOf(openj9Log([[1, "global"]])), ["-Xdisableexplicitgc"]);
});

test("--fail-if", () => {
    const statusOf = (...tests) => lab(["stats", ...tests.flatMap(text => ["--fail-if", text])], plain).status;
    const passing = ["max_ms>80", " MAX_MS >= 80.5 ", "pauses<4", "pauses!=4", "stalls=1", "total_ms<=1e2"];
    assert.equal(statusOf(...passing), 0);
    for (const text of ["max_ms>79.9", "max_ms>=80", "pauses==4", "pauses<5", "longest_stop_ms>1e9"]) {
        assert.equal(statusOf("stalls>0", text), 2, text);
    }
    const failed = lab(["stats", "--json", "--fail-if", "max_ms>50"], plain);
    assert.equal(JSON.parse(failed.stdout)[0].max_ms, 80);
    assert.equal(failed.stderr, "Failed: standard input: max_ms is 80, so max_ms>50 holds\n");
    refused(lab(["stats", "--fail-if", "max>50"], plain), /no numeric key of --json. The nearest is max_ms/);
    refused(lab(["stats", "--fail-if", "max_ms"], plain), /in quotes for the shell/);
    for (const limit of ["1,000", "50ms", "nan", ""]) {
        refused(lab(["stats", "--fail-if", `max_ms>${limit}`], plain), /must end in a number/);
    }
});
