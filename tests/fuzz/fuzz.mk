# Fuzzing with libFuzzer, and altered class files. docs/testing.md describes the targets.

FUZZ := $(BUILD)/fuzz
FUZZ_TARGETS := class_file options gc_log hprof recording
FUZZ_SECONDS ?= 60
CORPUS ?= $(FUZZ)/corpus

# ---- The fuzzers. Clang compiles the code under test, with assertions; the rest is the ordinary build's ----

FUZZED_class_file := $(wildcard classfile/*.c vm/verifier/*.c vm/interpreter/*.c vm/classes/*.c) support/arena.c
FUZZED_options := $(wildcard vm/options/*.c support/log*.c) support/spelling.c
FUZZED_gc_log := $(wildcard lab/log/*.c lab/stats/*.c) lab/report/command.c lab/report/series.c lab/table.c lab/input.c \
    lab/rows.c support/figure.c support/printable.c
FUZZED_hprof := $(wildcard lab/heap/*.c support/heap/*.c) support/id_index.c support/figure.c support/printable.c
FUZZED_recording := lab/replay/recording.c

fuzz_objects_of = $(patsubst %.c,$(FUZZ)/obj/%.o,$(1))
# The depth of the stack varies with its random start.
COVERAGE := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth
$(FUZZ)/obj/tests/%.o: COVERAGE :=
# Tracing the comparisons of an edit distance is slow, and leads nowhere.
$(FUZZ)/obj/support/spelling.o: COVERAGE :=
$(FUZZ)/obj/%.o: %.c
	$(call step,CC)
	$(Q)clang $(LANGUAGE_FLAGS) $(JAVA_SEMANTICS) $(CPU_FLAGS) -DFUZZING -O1 -gline-tables-only -fno-omit-frame-pointer \
	    -fvisibility=hidden -fPIE $(SANITIZERS) $(COVERAGE) -MMD -MP -c $< -o $@
-include $(call find_files,$(FUZZ)/obj,-name '*.d')

# gari-lab's own main is renamed, because the rest of that file is needed.
$(FUZZ)/obj/lab/main.o: COVERAGE := -Dmain=lab_main
VM_PARTS := $(filter-out native/launcher/main.c,$(SOURCES))
LAB_PARTS := $(filter-out lab/main.c,$(call find_files,lab support,-name '*.c'))
AS_PROCESS := $(foreach name,calloc reallocarray vasprintf free fopen fclose mmap munmap exit quick_exit,-Wl,--wrap=$(name))

# $(call fuzzer,TARGET,ALL OF ITS PROGRAM'S SOURCES,MORE SOURCES FOR CLANG,LINK FLAGS)
define fuzzer
$(FUZZ)/$(1): $(call fuzz_objects_of,tests/fuzz/$(1).c $(FUZZED_$(1)) $(3)) \
    $(call objects_of,$(filter-out $(FUZZED_$(1)),$(2)))
	$$(call step,LD)
	$(Q)clang -fsanitize=fuzzer $(SANITIZERS) $$^ $(4) -o $$@
endef
VM_LINK := -rdynamic -Wl,-soname,libjvm.so $(LIBRARIES)
OPTIONS_LINK := $(AS_PROCESS) -Wl,--wrap=log_output_open $(LIBRARIES)
$(eval $(call fuzzer,class_file,$(VM_PARTS),,$(VM_LINK)))
$(eval $(call fuzzer,options,$(VM_PARTS),tests/fuzz/process.c,$(OPTIONS_LINK)))
$(foreach target,$(filter-out class_file options,$(FUZZ_TARGETS)), \
    $(eval $(call fuzzer,$(target),$(LAB_PARTS),tests/fuzz/process.c lab/main.c,$(AS_PROCESS) -ljansson -larchive -lexpat -lm)))

# ---- Seeds, and dictionaries of the short texts in the code under test ----

SPECIMENS := $(FUZZ)/specimens/Subroutines.class
$(SPECIMENS): $(TOOLS)
	$(call step,JAVAC)
	$(Q)$(JAVA) $(TOOL_OPTIONS) Specimens $(@D) tests/fuzz/Sample.java tests/differential/Trace.java

$(FUZZ)/seeds: tests/fuzz/seeds.js tests/lab/samples.js $(SPECIMENS)
	$(call step,NODE)
	$(Q)node $< $@ $(dir $(SPECIMENS))

$(FUZZ)/%.dict: $$(FUZZED_$$*)
	$(call step,GREP)
	$(Q)grep -hv '^#include' $^ | LC_ALL=C grep -oE '"([^"\\]|\\.)*"' | LC_ALL=C grep -xE '"[^\\%]{2,32}"' | sort -u >$@

# ---- Runs ----

.PHONY: fuzz fuzz-quick $(FUZZ_TARGETS:%=fuzz-%) test-altered
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
FUZZ_OPTIONS = -max_total_time=$(FUZZ_SECONDS)
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(FUZZ)/% $(FUZZ)/%.dict $(FUZZ)/seeds all
	@tests/fuzz/run $< $(CORPUS) $(FUZZ_OPTIONS)

# Addresses differ from run to run, so the values of comparisons must not steer this one.
fuzz-quick:
	@rm -rf $(FUZZ)/quick
	@$(MAKE) --keep-going fuzz CORPUS=$(FUZZ)/quick FUZZ_OPTIONS='-seed=$(SEED) -runs=4000 -use_cmp=0 -reload=0'

test-altered: all $(SPECIMENS)
	@$(JAVA) $(TOOL_OPTIONS) AlteredClasses $(GARI) $(dir $(SPECIMENS)) $(SEED) $(or $(COUNT),400) $(COLLECTORS)
