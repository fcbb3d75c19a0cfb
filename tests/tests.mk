# The targets that test and measure gari. The top Makefile includes this file.

.PHONY: test test-debug test-sanitize test-unit test-launcher test-programs

test:
	@$(MAKE) --keep-going test-unit test-launcher test-programs 2>&1 | scripts/tally

test-debug test-sanitize:
	@$(MAKE) VARIANT=$(@:test-%=%) BUILD=$(BUILD)/$(@:test-%=%) test

# The VM's metadata lives until the process ends, and its threads handle their own stack overflows.
# A short quarantine lets a test see that freed memory is used again.
export ASAN_OPTIONS ?= detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=0:quarantine_size_mb=32

# ---- One Check program for each folder of tests/unit ----

UNIT_AREAS := $(filter-out common,$(patsubst tests/unit/%/,%,$(wildcard tests/unit/*/)))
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

.PHONY: $(UNIT_AREAS:%=test-unit-%)
test-unit: $(UNIT_AREAS:%=test-unit-%)
$(UNIT_AREAS:%=test-unit-%): test-unit-%: $(BUILD)/tests/unit/%
	@CK_DEFAULT_TIMEOUT=120 $<

# ---- The command line ----

test-launcher: all
	@tests/launcher/run $(GARI)

# ---- Java programs with their expected output ----

# Each run is a folder of tests/programs and then options for the VM, joined by commas.
SERIAL := -XX:+UseSerialGC
PROGRAM_RUNS := \
    $(foreach folder,core heap, \
        $(folder),$(SERIAL) \
        $(folder),$(SERIAL),-XX:+VerifyAfterGC \
        $(folder),$(SERIAL),-XX:-UseCompressedOops \
        $(folder),$(SERIAL),-XX:-OptimizeBytecode,-XX:-LinkCallSitesInVM) \
    core,$(SERIAL),-XX:GCStressInterval=1000 \
    core,-XX:+UseEpsilonGC \
    $(foreach folder,platform apps references reported concurrent-heap,$(folder),$(SERIAL))

TOOLS := $(BUILD)/tests/tools/compiled
$(TOOLS): $(wildcard tests/tools/*.java)
	$(call step,JAVAC)
	$(Q)$(JAVAC) --release 17 -d $(@D) $^ && touch $@
TOOL_OPTIONS := -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp $(BUILD)/tests/tools -Dclasses=$(BUILD)/tests/classes

test-programs: all $(TOOLS)
	@$(JAVA) $(TOOL_OPTIONS) RunPrograms $(GARI) $(PROGRAM_RUNS:%=tests/programs/%)

# Besides these parts there is `gc`, for tests/bench/gc.
BENCH ?= interpreter pedidos source
ROUNDS ?= 3
bench: all $(TOOLS)
	@peer=$$(scripts/find-jdk 25 "$(PEER_JDK)") && \
	    "$$peer/bin/java" $(TOOL_OPTIONS) -Drounds=$(ROUNDS) Bench $(GARI) $(BENCH)
