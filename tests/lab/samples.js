// Small logs in each form that a JVM prints, with their figures. The durations are made up so that sums are easy.
/* eslint-disable max-len */
"use strict";

const samples = {
    "unified Serial, with a full collection inside a young one": {
        text: `[0.010s][info][gc] Using Serial
[1.000s][info][gc,start] GC(0) Pause Young (Allocation Failure)
[1.010s][info][gc,heap ] GC(0) DefNew: 20480K->2048K(22528K)
[1.010s][info][gc      ] GC(0) Pause Young (Allocation Failure) 20M->10M(90M) 10.000ms
[1.010s][info][safepoint] Total time for which application threads were stopped: 0.0200000 seconds
[1.900s][info][gc,start] GC(1) Pause Young (Allocation Failure)
[1.900s][info][gc,start] GC(2) Pause Full (Allocation Failure)
[1.950s][info][gc,phases] GC(2) Phase 1: Mark live objects 50.000ms
[2.000s][info][gc      ] GC(2) Pause Full (Allocation Failure) 30M->5M(90M) 99.500ms
[2.000s][info][gc      ] GC(1) Pause Young (Allocation Failure) 30M->5M(90M) 100.250ms
[3.900s][info][gc      ] GC(3) Pause Young (Allocation Failure) 45M->45M(90M) 0.125ms
[4.000s][info][gc      ] GC(4) Pause Full (System.gc()) 45M->5M(90M) 40.000ms
`,
        figures: {collector: "Serial", pauses: 4, total_ms: 150.375, max_ms: 100.25, span_ms: 4000, allocation_mb_per_s: 20, kinds: {"Young": 2, "Young and Full": 1, "Full": 1}},
    },
    "unified CMS, with a young collection before one remark and inside another": {
        text: `[0.010s][info][gc] Using Concurrent Mark Sweep
[1.000s][info][gc] GC(0) Pause Initial Mark 20M->20M(90M) 1.000ms
[1.100s][info][gc] GC(0) Concurrent Mark 100.000ms
[1.200s][info][gc] GC(1) Pause Young (Allocation Failure) 30M->25M(90M) 2.000ms
[1.300s][info][gc] GC(0) Pause Remark 26M->26M(90M) 4.000ms
[2.000s][info][gc] GC(2) Pause Initial Mark 20M->20M(90M) 1.000ms
[2.200s][info][gc] GC(3) Pause Young (CMS Final Remark) 30M->25M(90M) 2.000ms
[2.206s][info][gc] GC(2) Pause Remark 30M->25M(90M) 8.000ms
[3.000s][info][gc] GC(4) Pause Young (Allocation Failure) 30M->25M(90M) 2.000ms
`,
        figures: {collector: "CMS", pauses: 6, total_ms: 18, allocation_is_lower_bound: true, kinds: {"Initial Mark": 2, "Young": 2, "Remark": 2}},
    },
    "gari's CMS, whose young collection for a remark is a pause of its own, however short": {
        text: `[0.010s][info][gc] Using Concurrent Mark Sweep
[1.000s][info][gc] GC(0) Pause Initial Mark 20M->20M(90M) 1.000ms
[1.100s][info][gc] GC(0) Concurrent Mark 100.000ms
[1.102s][info][gc] GC(1) Pause Young (CMS Final Remark) 30M->25M(90M) 2.000ms
[1.106s][info][gc] GC(0) Pause Remark 25M->25M(90M) 4.000ms
`,
        figures: {collector: "CMS", pauses: 3, total_ms: 7, kinds: {"Initial Mark": 1, "Young": 1, "Remark": 1}}
    },
    "unified G1": {
        text: `[0.010s][info][gc] Using G1
[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 20M->10M(90M) 1.000ms
[1.000s][info][gc,phases] GC(1)   Evacuate Collection Set: 1.5ms
[2.000s][info][gc] GC(1) Pause Young (Concurrent Start) (G1 Humongous Allocation) 20M->10M(90M) 2.000ms
[2.100s][info][gc] GC(2) Pause Remark 11M->11M(90M) 4.000ms
[2.200s][info][gc] GC(2) Pause Cleanup 11M->11M(90M) 8.000ms
[2.300s][info][gc] GC(2) Concurrent Mark Cycle 300.000ms
[3.000s][info][gc] GC(3) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 1G->1G(2G) 16.000ms
`,
        figures: {collector: "G1", pauses: 5, total_ms: 31, topics: ["Failed evacuation", "Humongous allocations"], kinds: {"Young (Normal)": 1, "Young (Concurrent Start)": 1, "Remark": 1, "Cleanup": 1, "Young (Mixed)": 1}},
    },
    "generational ZGC": {
        text: `[0.010s][info][gc] Using The Z Garbage Collector
[1.000s][info][gc       ] GC(0) Major Collection (Warmup)
[1.000s][info][gc,phases] GC(0) Y: Pause Mark Start (Major) 0.010ms
[1.100s][debug][gc,phases] GC(0) Y: Pause Mark Try Complete 0.001ms
[1.100s][info][gc,phases] GC(0) Y: Pause Mark End 0.020ms
[1.200s][info][gc       ] Allocation Stall (pool (1) worker) 12.500ms
[2.000s][info][gc,alloc ] GC(0) Y: Allocation Stalls:          0                1                0                0
[2.000s][info][gc,heap  ] GC(0) Y: Allocated:         -                 4M (4%)            8M (8%)           10M (10%)
[2.000s][info][gc,phases] GC(0) Y: Young Generation 50M(50%)->20M(20%) 1.000s
[2.100s][info][gc,phases] GC(0) O: Pause Mark End 0.040ms
[2.200s][info][gc       ] GC(0) Major Collection (Warmup) 50M(50%)->22M(22%) 1.200s
[3.000s][info][gc,stats ]       Phase: Pause Mark End       0.020 / 0.020         0.020 / 0.020       ms
`,
        figures: {collector: "ZGC", pauses: 3, total_ms: 0.07, stalls: 1, stall_total_ms: 12.5, allocation_mb_per_s: 30, kinds: {"Mark Start (Young)": 1, "Mark End (Young)": 1, "Mark End (Old)": 1}},
    },
    "unified Shenandoah": {
        text: `[0.010s][info][gc] Using Shenandoah
[1.000s][info][gc,start] GC(0) Pause Init Mark (unload classes)
[1.000s][info][gc      ] GC(0) Pause Init Mark (unload classes) 0.100ms
[1.100s][info][gc      ] GC(0) Pause Final Mark (unload classes) 0.200ms
[1.200s][info][gc      ] GC(0) Concurrent cleanup (unload classes) 60M->20M(90M) 0.500ms
[1.200s][info][gc,stats] Pause Init Mark (G)                 150 us
[1.200s][info][gc,stats]      68 of   214 ms ( 31.8%): main
[1.200s][info][gc,stats]      68 of   214 ms ( 31.8%): <total>
[1.900s][info][gc      ] Failed to allocate TLAB, 256K
[1.900s][info][gc      ] Cancelling GC: Allocation Failure
[2.000s][info][gc      ] GC(1) Pause Degenerated GC (Mark) 80M->20M(90M) 40.000ms
`,
        figures: {collector: "Shenandoah", pauses: 3, total_ms: 40.3, stalls: 1, stall_total_ms: null, pacing_ms: 68, allocation_mb_per_s: 60},
    },
    "Pauseless, which has handshakes in place of pauses": {
        text: `[1.000s][info][gc] GC(0) Longest Handshake 0.250ms
[1.000s][info][gc] GC(0) Garbage Collection (Warmup) 96M(9%)->43M(4%) 0.159s
[1.500s][info][gc] Allocation Stall (main) 2.000ms
[2.000s][info][gc] GC(1) Longest Handshake 0.050ms
[2.000s][info][gc] GC(1) Garbage Collection (Allocation Rate) 278M(27%)->79M(8%) 0.221s
`,
        figures: {collector: "Pauseless", pauses: 0, stalls: 1, stall_total_ms: 2, handshake_max_ms: 0.25},
    },
    "LXR, which frees after its pauses": {
        text: `[1.000s][info][gc] GC(0) Pause Count (Allocation Failure) 40M->20M(90M) 2.000ms
[1.010s][info][gc] GC(0) Concurrent Decrements 20M->10M(90M) 9.000ms
[2.000s][info][gc] GC(1) Pause Count (Concurrent Start) (Allocation Failure) 40M->20M(90M) 3.000ms
[2.050s][info][gc] GC(1) Concurrent Mark 49.000ms
[2.052s][info][gc] GC(2) Pause Count (Concurrent End) 22M->20M(90M) 1.000ms
`,
        figures: {collector: "LXR", pauses: 3, total_ms: 6},
    },
    "-verbose:gc": {
        text: `1.000: [GC 20480K->10240K(90000K), 0.0100000 secs]
1.960: [Full GC 40960K->5120K(90000K), 0.0400000 secs]
`,
        figures: {collector: "unknown", pauses: 2, total_ms: 50, span_ms: 2000, paused_percent: 2.5, allocation_mb_per_s: 25, kinds: {Young: 1, Full: 1}},
    },
    "JDK 8's Serial, with tables inside a record": {
        text: `2020-01-01T10:00:01.000+0100: 1.000: #0: [GC (Allocation Failure) 1.000: [DefNew
Desired survivor size 524288 bytes, new threshold 1 (max 15)
- age   1:    1048576 bytes,    1048576 total
: 8192K->1024K(9216K), 0.0090000 secs] 8192K->2048K(30000K), 0.0100000 secs] [Times: user=0.01 sys=0.00, real=0.02 secs]
2020-01-01T10:00:02.000+0100: 2.000: #1: [GC (Allocation Failure) 2.000: [DefNew (promotion failed) : 9216K->9216K(9216K), 0.0010000 secs]2.001: [Class Histogram (before full gc):
   1:          9248       37859816  [B
   2:           523          26296  [[Ljava.lang.Object;
, 0.0020000 secs]
2.003: [Tenured[Unloading class Shop]
: 1024K->512K(20000K), 0.0150000 secs] 10240K->512K(30000K), [Metaspace: 2000K->2000K(9000K)], 0.0200000 secs] [Times: user=0.02 sys=0.00, real=0.02 secs]
`,
        figures: {collector: "Serial", pauses: 2, total_ms: 30, span_ms: 2020, topics: ["Full collections", "Failed promotion"], kinds: {"Young": 1, "Young and Full": 1}},
    },
    "JDK 7's Parallel": {
        text: `1.000: [GC-- [PSYoungGen: 9000K->9000K(9216K)] 20000K->29000K(30000K), 0.0100000 secs] [Times: user=0.01 sys=0.00, real=0.01 secs]
1.010: [Full GCAdaptiveSizeStart: 1.020 collection: 2
 [PSYoungGen: 9000K->0K(9216K)] [ParOldGen: 20000K->5000K(20000K)] 29000K->5000K(30000K) [PSPermGen: 2000K->2000K(9000K)], 0.0200000 secs]
1.031: Total time for which application threads were stopped: 0.0310000 seconds
`,
        figures: {collector: "Parallel", pauses: 2, total_ms: 30, topics: ["Full collections", "Failed promotion"]},
    },
    "JDK 8's CMS, with records inside records": {
        text: `1.000: [GC (CMS Initial Mark) [1 CMS-initial-mark: 9000K(20000K)] 10000K(30000K), 0.0010000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
1.001: [CMS-concurrent-mark-start]
1.100: [GC (Allocation Failure) 1.100: [ParNew: 9000K->9000K(9216K), 0.0000200 secs]1.100: [CMS1.110: [CMS-concurrent-mark: 0.100/0.109 secs] [Times: user=0.10 sys=0.00, real=0.11 secs]
 (concurrent mode failure): 19000K->5000K(20000K), 0.0390000 secs] 28000K->5000K(30000K), [Metaspace: 2000K->2000K(9000K)], 0.0400000 secs]
2.000: [GC (CMS Final Remark) [YG occupancy: 5000 K (9216 K)]2.000: [GC (CMS Final Remark) 2.000: [ParNew: 5000K->500K(9216K), 0.0020000 secs] 10000K->6000K(30000K), 0.0021000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
2.002: [Rescan (parallel) , 0.0010000 secs]2.003: [weak refs processing, 0.0001000 secs][1 CMS-remark: 5500K(20000K)] 6000K(30000K), 0.0040000 secs]
`,
        figures: {collector: "CMS", pauses: 3, total_ms: 45, topics: ["Full collections", "Concurrent mode failure"], kinds: {"Initial Mark": 1, "Young and Full": 1, "Remark": 1}},
    },
    "JDK 8's G1": {
        text: `1.000: [GC pause (G1 Evacuation Pause) (young) 1.000: [G1Ergonomics (CSet Construction) start choosing CSet, target pause time: 200.00 ms]
1.001: [GC concurrent-mark-end, 0.5000000 secs]
 (initial-mark) (to-space exhausted), 0.0100000 secs]
   [Parallel Time: 9.0 ms, GC Workers: 2]
      [GC Worker Start (ms): Min: 1000.0, Avg: 1000.1, Max: 1000.2, Diff: 0.2]
   [Eden: 512.0M(512.0M)->0.0B(500.0M) Survivors: 0.0B->12.0M Heap: 1.5G(4096.0M)->1024.0M(4096.0M)]
2.000: [GC remark 2.000: [Finalize Marking, 0.0001000 secs] 2.000: [GC ref-proc, 0.0002000 secs], 0.0020000 secs]
2.996: [GC pause (mixed) 1524M->1000M(4096M), 0.0040000 secs]
`,
        figures: {collector: "G1", pauses: 3, total_ms: 16, allocation_mb_per_s: 678.667, kinds: {"Young (Concurrent Start)": 1, "Remark": 1, "Young (Mixed)": 1}},
    },
    "JDK 8's Shenandoah": {
        text: `1.000: [Pause Init Mark (process weakrefs), start]
    Using 2 of 2 workers for init marking
1.001: [Pause Init Mark (process weakrefs), 0.500 ms]
1.100: [Concurrent marking 20M->22M(90M), 99.000 ms]
1.200: [Pause Final Mark 22M->22M(90M), 1.250 ms]
`,
        figures: {collector: "Shenandoah", pauses: 2, total_ms: 1.75, kinds: {"Init Mark": 1, "Final Mark": 1}},
    },
};

// A unified log with a pause of each of those lengths, in milliseconds. `heap` gives a pause's title and sizes.
function logOf(lengths, {gap = 100, heap = () => "Young (Allocation Failure) 20M->10M"} = {}) {
    let time = 0;
    const lines = lengths.map((length, id) => {
        time += gap + length;
        return `[${(time / 1000).toFixed(3)}s][info][gc] GC(${id}) Pause ${heap(id)}(900M) ${length.toFixed(3)}ms\n`;
    });
    return `[0.001s][info][gc] Using Serial\n${lines.join("")}`;
}

// A log of OpenJ9's gencon. Each pause is [milliseconds, ...types of its collections], and they come a second apart.
function openj9Log(pauses) {
    const MB = 1 << 20;
    let id = 1;
    let tenured = 0;
    const stanzas = pauses.map(([length, ...types], index) => {
        const at = offset => `id="${++id}" timestamp="${new Date(Date.UTC(2025, 2, 11, 9, 0, index + 1, offset)).toISOString().slice(0, -1)}"`;
        const sizes = young => `  <mem-info id="${++id}" free="${(100 - young - tenured) * MB}" total="${100 * MB}">
    <mem type="tenure" free="${(75 - tenured) * MB}" total="${75 * MB}" />
  </mem-info>`;
        const start = `<exclusive-start ${at(0)}>
  <response-info timems="0.500" lastname="a &lt;b&gt; c" />
</exclusive-start>
<${types[0] === "global" ? 'sys-start reason="explicit"' : "af-start"} ${at(0)} />\n`;
        const collections = types.map(type => {
            const before = `<gc-start ${at(0)} type="${type}">\n${sizes(20)}\n</gc-start>`;
            tenured = type === "global" ? 1 : tenured + 2;
            return `${before}
<gc-op ${at(0)} type="${type === "global" ? "mark" : type}" timems="${length / 4}" />
<gc-end ${at(0)} type="${type}" durationms="${length / 2}" usertimems="${length}" systemtimems="0.000">
${sizes(0)}
</gc-end>\n`;
        });
        return `${start}${collections.join("")}<exclusive-end ${at(length)} durationms="${length.toFixed(3)}" />\n`;
    });
    return `<?xml version="1.0" ?>
<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="1">
<initialized id="1" timestamp="2025-03-11T09:00:00.000">
  <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
</initialized>
${stanzas.join("")}</verbosegc>\n`;
}

// The same log with a date before each uptime. The JVM starts at `start`, an hour east of Greenwich.
function withDates(text, start = "2025-03-11T23:59:59") {
    const dateAt = seconds => new Date(Date.parse(`${start}Z`) + Math.round(seconds * 1000)).toISOString().replace("Z", "+0100");
    return text.replace(/^\[([\d.]+)s\]/gm, (uptime, seconds) => `[${dateAt(seconds)}]${uptime}`);
}

module.exports = {samples, logOf, openj9Log, withDates};
