# The targets that test and measure gari. The top Makefile includes this file.

.PHONY: test test-debug test-sanitize test-unit test-launcher test-lab test-pages test-programs test-jdk bench-lab

test:
	@$(MAKE) --keep-going all test-pages test-programs test-clients test-unit test-launcher test-lab test-differential \
	    test-lessons test-collector-lesson test-pass-lesson test-package test-faults test-models test-altered \
	    2>&1 | scripts/tally

# `test` and CI take a cross-section of programs, collectors and modes. This runs them all, for hours.
.PHONY: test-all
test-all:
	@$(MAKE) SECTION=1/1 test test-modes test-debug test-sanitize test-races

# The part of `test` that depends on the JDK. Of the programs and clients that 17 runs too, 21 and 25 take half each.
test-jdk:
	@$(MAKE) --keep-going test-clients test-launcher test-programs test-lessons test-lab test-unit-classfile \
	    PROGRAM_RUNS='$(NEWER_JDK_RUNS) 1/2 $(JDK_RUNS)' CLIENTS='1/2 $(CLIENTS)' LAB_TESTS='dumps hotspot'

test-debug test-sanitize:
	@$(MAKE) VARIANT=$(@:test-%=%) BUILD=$(BUILD)/$(@:test-%=%) test

# What CI has time for with assertions.
CHECKED_RUNS = hot,$(G1),$(EAGER) 1/3 core,-XX:+UseZGC,$(EAGER) platform,$(G1) specification,$(SERIAL) \
    references,-XX:+UseShenandoahGC heap,-XX:+UseLXRGC concurrent-heap,-XX:+UsePauselessGC
.PHONY: test-checked
test-checked:
	@$(MAKE) VARIANT=debug BUILD=$(BUILD)/debug test-unit-vm test-programs PROGRAM_RUNS='$(CHECKED_RUNS)'

# The VM's metadata lives until the process ends, and its threads handle their own stack overflows.
# A short quarantine lets a test see that freed memory is used again.
export ASAN_OPTIONS ?= detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=0:quarantine_size_mb=32

# ---- One Check program for each folder of tests/unit ----

UNIT_AREAS := $(filter-out common $(if $(wildcard vm/compiler),,compiler),$(patsubst tests/unit/%/,%,$(wildcard tests/unit/*/)))
ARCHIVES := $(LAYERS:%=$(BUILD)/archives/lib%.a)

.SECONDEXPANSION:

# The linker takes from an archive only what is still undefined, so a test's mock replaces the real thing.
$(ARCHIVES): $(BUILD)/archives/lib%.a: $$(call objects_of,$$(call find_files,$$*,-name '*.c')) \
    $$(call find_files,$$*,-type d)
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(UNIT_AREAS:%=$(BUILD)/tests/unit/%): $(BUILD)/tests/unit/%: \
    $$(call objects_of,$$(wildcard tests/unit/$$*/*.c tests/unit/common/*.c)) $(ARCHIVES)
	$(call step,LD)
	$(Q)$(CC) $(LINK_FLAGS) $(LDFLAGS) $(filter %.o,$^) -Wl,--start-group $(ARCHIVES) -Wl,--end-group \
	    $(LIBRARIES) $$(pkg-config --libs check) -o $@

$(BUILD)/tests/unit/compiler: LIBRARIES += -lZydis

# These tests boot a VM, and the JDK's libraries need all its JVM_* functions. The tools are left out.
$(BUILD)/tests/unit/vm: $(call objects_of,$(filter-out native/launcher/% vm/tools/%,$(SOURCES))) | $(STUBS)

.PHONY: $(UNIT_AREAS:%=test-unit-%)
test-unit: $(UNIT_AREAS:%=test-unit-%)
$(UNIT_AREAS:%=test-unit-%): test-unit-%: $(BUILD)/tests/unit/%
	@CK_DEFAULT_TIMEOUT=120 $<

# ---- The order of the pauseless collector's handshakes, on models ----

.PHONY: test-models
test-models:
	@tests/models/run

# ---- The command line ----

test-launcher: all
	@tests/launcher/run $(GARI)

# ---- The JDK's tools as clients. CLIENTS names suites of tests/clients, or cases as in Attach.heap ----

CLIENTS ?= Counters Attach Agents Debugger Flight
CLIENT_JARS := /usr/share/java/org.jacoco.core.jar:/usr/share/java/mockito-core.jar
CLIENT_CLASSES := $(BUILD)/tests/clients
$(CLIENT_CLASSES)/compiled: $(call find_files,tests/clients,-name '*.java')
	$(call step,JAVAC)
	$(Q)$(JAVAC) -g --release 17 -Xlint:all,-path -Werror -cp $(CLIENT_JARS) -d $(@D) $^ && touch $@

.PHONY: test-clients
test-clients: all $(CLIENT_CLASSES)/compiled
	@$(JAVA) -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp $(CLIENT_CLASSES):$(CLIENT_JARS) \
	    RunClients $(GARI) $(CLIENT_CLASSES) $(CLIENTS)

# ---- Signals, crashes, limits and injected faults. A sanitizer bears neither a second malloc nor ulimit -v. ----

FAULT_RUNS ?= 15
FAULT_SEED ?= 1
.PHONY: test-faults
test-faults: all
ifneq ($(filter release debug,$(VARIANT)),)
	@tests/faults/run $(GARI)
	@tests/faults/sweep $(GARI) $(FAULT_RUNS) $(FAULT_SEED)
endif

# ---- gari-lab's commands for GC logs and dumps; test-pages opens their pages in browsers ----

LAB_TESTS := formats input figures production released dumps hotspot compare experiments watch
test-lab: all
	@node tests/lab/run.js $(BUILD) $(LAB_TESTS)

test-pages: all lessons
	@node tests/lab/run.js $(BUILD) pages replay stepper site

bench-lab: $(LAB)
	@node tests/lab/bench.js $(BUILD)

# ---- Java programs with their expected output ----

# Each run is a folder of tests/programs and then options for the VM, joined by commas.
SERIAL := -XX:+UseSerialGC
G1 := -XX:+UseG1GC
CONCURRENT_COLLECTORS := $(G1) -XX:+UseConcMarkSweepGC -Xgc:singlecon -XX:+UseZGC -XX:+UseShenandoahGC \
    -XX:+UsePauselessGC -XX:+UseLXRGC
comma := ,
# Compiles nearly all that runs, and at the same points in each run.
EAGER := -Xbatch,-XX:CompileThresholdScaling=0.01
# $(call with_cycles,FLAGS) lets reference counting free cycles, as the programs expect.
with_cycles = $(patsubst %RefCountGC,%RefCountGC$(comma)-XX:+CollectCycles,$(1))
# All that free memory. gari itself lists them, so only a recipe may use this.
COLLECTORS = $(call with_cycles,$(shell $(GARI) --help | grep -oP '^  \K-XX:\+Use(?!Epsilon)\w+GC$$')) -Xgc:singlecon

# $(call runs,FOLDERS,OPTION LISTS) is each folder with each list of options.
runs = $(foreach folder,$(1),$(addprefix $(folder)$(comma),$(2)))
with = $(addsuffix $(comma)$(2),$(1))

# What can go differently on another JDK: every program once, and its references and beans on a second collector.
# Behind SECTION, each run takes only that share of its folder's programs. RunPrograms.java says how they are picked.
SECTION := 1/8
NEWER_JDK_RUNS := $(call runs,foreign virtual-threads,$(G1)) virtual-threads,-XX:+UseZGC,$(EAGER)
JDK_RUNS := $(call runs,core platform specification apps hot heap concurrent-heap references reported,$(G1)) \
    references/EpsilonBeans.java,-XX:+UseEpsilonGC hot,-XX:+UseZGC,$(EAGER) \
    $(SECTION) core,-XX:+UseZGC,$(EAGER) references,$(SERIAL) core,$(SERIAL),-XX:-OptimizeBytecode,-XX:-LinkCallSitesInVM

PROGRAM_RUNS = $(NEWER_JDK_RUNS) $(JDK_RUNS) \
    $(call runs,heap concurrent-heap references reported,$(call with,$(COLLECTORS),-XX:+VerifyAfterGC)) \
    $(call runs,heap concurrent-heap references,$(call with,$(CONCURRENT_COLLECTORS),-XX:+GCStressConcurrent)) \
    $(call runs,heap,$(call with,$(COLLECTORS),-XX:-UseCompressedOops)) \
    $(call runs,core,$(call with,$(SERIAL) $(G1),-XX:GCStressInterval=1000)) \
    $(call runs,core,$(SERIAL) -XX:+UseEpsilonGC $(call with,$(G1),-XX:-UseCompressedOops)) \
    $(call runs,hot virtual-threads,$(COLLECTORS)) \
    $(call runs,foreign,$(COLLECTORS) $(G1)$(comma)-Xint -XX:+UseZGC$(comma)$(EAGER) $(SERIAL)$(comma)-XX:GCStressInterval=5000) \
    $(call runs,platform specification apps heap references,$(G1)$(comma)$(EAGER)) \
    $(call runs,core hot,$(SERIAL)$(comma)$(EAGER)$(comma)-XX:StressDeoptimization=200) \
    $(call runs,core specification,$(G1)$(comma)-Xint) \
    heap,$(G1),-XX:RecordHeap=/dev/null \
    $(call runs,core hot,$(G1)$(comma)$(EAGER)$(comma)-XX:VMOptionsFile=$(CURDIR)/tests/clients/debuggable.options) \
    heap,$(G1),-XX:-OptimizeBytecode,-XX:-LinkCallSitesInVM

TOOLS := $(BUILD)/tests/tools/compiled
$(TOOLS): $(wildcard tests/tools/*.java tests/differential/*.java tests/fuzz/*.java tests/soak/*.java)
	$(call step,JAVAC)
	$(Q)$(JAVAC) --release 17 -d $(@D) $^ && touch $@
TOOL_OPTIONS := -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp $(BUILD)/tests/tools -Dclasses=$(BUILD)/tests/classes \
    $(if $(filter sanitize races,$(VARIANT)),-Dtimeout=300)

test-programs: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) RunPrograms $(GARI) \
	    $(patsubst tests/programs/1/%,1/%,$(PROGRAM_RUNS:%=tests/programs/%))

# Every program under every collector, in each of the three modes. It is too long for CI.
.PHONY: test-modes
test-modes: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) RunPrograms $(GARI) $(call runs,tests/programs,$(COLLECTORS) \
	    $(call with,$(COLLECTORS),-Xint) $(call with,$(COLLECTORS),$(EAGER)))

# ---- The collectors that have threads of their own, under ThreadSanitizer ----

RACE_PROGRAMS := $(patsubst %,concurrent-heap/%.java,AskedThreads BusyWeakReads MapUnderThreadChurn MovingMonitors) \
    $(patsubst %,references/%.java,FinalizerResurrection WeakTables) heap/OldToYoung.java
RACE_RUNS := $(call runs,$(RACE_PROGRAMS),-XX:+UseParallelGC $(CONCURRENT_COLLECTORS)) \
    $(call runs,concurrent-heap/CasOnMovingObjects.java,-XX:+UseZGC -XX:+UseShenandoahGC -XX:+UsePauselessGC)
.PHONY: test-races
ifeq ($(VARIANT),races)
$(BUILD)/obj/vm/interpreter/handlers/%.o $(BUILD)/obj/native/intrinsics/%.o $(BUILD)/obj/vm/compiler/handlers.o: \
    COMPILE_FLAGS += -include tests/races.h
# A suppression needs the stack of the earlier access, which only a long history keeps.
export TSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/races.supp history_size=7 allocator_may_return_null=1 atexit_sleep_ms=0
test-races: all $(TOOLS) $(BUILD)/tests/unit/gc test-unit-vm
	@for collector in Parallel G1 ConcMarkSweep MarkSweep Z Shenandoah Pauseless LXR; do \
	    CK_RUN_CASE=threads CK_TIMEOUT_MULTIPLIER=5 $(BUILD)/tests/unit/gc $$collector || exit; done
	@$(JAVA) $(TOOL_OPTIONS) RunPrograms $(GARI) $(RACE_RUNS:%=tests/programs/%)
else
test-races:
	@$(MAKE) VARIANT=races BUILD=$(BUILD)/races $@
endif

# ---- Generated programs, whose output must equal HotSpot's. docs/testing.md describes the variables ----

.PHONY: test-differential
SEED ?= 1
DIFFERENTIAL_RUNS = $(call with,$(COLLECTORS),$(EAGER)) $(G1) $(G1),-Xcomp \
    $(G1),-Xint $(SERIAL),-Xint,-XX:-OptimizeBytecode $(G1),$(EAGER),-XX:-OptimizeBytecode \
    $(G1),$(EAGER),-XX:StressDeoptimization=100 $(SERIAL),$(EAGER),-XX:GCStressInterval=500 \
    $(G1),$(EAGER),-XX:-UseCompressedOops,-XX:-LinkCallSitesInVM,-XX:UseAVX=0 \
    $(G1),$(EAGER),-XX:-DoEscapeAnalysis,-XX:-UseSuperWord,-XX:-SplitIfBlocks $(G1),$(EAGER),-XX:TieredStopAtLevel=1
test-differential: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) -Dtrace=tests/differential/Trace.java Differential $(GARI) $(SEED) $(or $(COUNT),10) \
	    $(DIFFERENTIAL_RUNS)

# ---- Many threads for a long time ----

.PHONY: soak
MINUTES ?= 10
SOAK_RUNS = $(COLLECTORS)
soak: all $(TOOLS)
	@tests/soak/run $(GARI) $(BUILD)/tests/tools $(MINUTES) $(SOAK_RUNS)

# `make test-collector GC=Serial` runs all that any collector must pass, on that one.
.PHONY: test-collector
test-collector: all $(TOOLS) $(BUILD)/tests/unit/gc
	@CK_DEFAULT_TIMEOUT=120 $(BUILD)/tests/unit/gc '$(or $(GC),$(error name a collector, as in GC=Serial))'
	@$(JAVA) $(TOOL_OPTIONS) RunPrograms $(GARI) tests/programs,$(call with_cycles,-XX:+Use$(GC)GC),-XX:+VerifyAfterGC

# The index comes first, because its commands compile the programs.
COLLECTOR_LESSON := docs/lessons/11-write-a-collector.md
PASS_LESSON := docs/lessons/24-write-a-pass.md
LESSONS := $(filter-out $(COLLECTOR_LESSON) $(PASS_LESSON),$(wildcard docs/lessons/[0-9]*.md)) docs/tour.md
.PHONY: test-lessons test-collector-lesson test-pass-lesson
test-lessons: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) RunLessons $(BUILD) docs/lessons/README.md $(LESSONS)

# The copy of the project starts from what has been built here.
test-collector-lesson: all $(TOOLS) $(BUILD)/tests/unit/gc
	@$(JAVA) $(TOOL_OPTIONS) -Dsources=true RunLessons $(BUILD) $(COLLECTOR_LESSON)

test-pass-lesson: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) -Dsources=true RunLessons $(BUILD) $(PASS_LESSON)

# docs/performance.md describes the parts.
BENCH ?= apps programs warm gc native pedidos startup threads interpreter scaling experiments latency costs \
    memory bystanders sharing pauseless lxr flight
ROUNDS ?= 3
bench: all $(TOOLS)
	@peer=$$(scripts/find-jdk 25 "$(PEER_JDK)") && \
	    "$$peer/bin/java" $(TOOL_OPTIONS) -Drounds=$(ROUNDS) Bench $(GARI) $(BENCH)
