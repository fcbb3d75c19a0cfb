# make                 the optimised VM, build/bin/gari, and build/bin/gari-lab
# make setup           installs the Debian packages that are missing; may stand before any other target
# make demo            compares five collectors on examples/Pedidos.java, in a table and a page
# make picture         the same, and saves a picture of the page as docs/report.png
# make replay-picture  records examples/Playlist.java, and saves a step of its replay as docs/replay.png
# make lessons         the lessons as an offline site with their replays, in build/lessons
# make stepper-picture records a call in examples/Basket.java, and saves a step of it as docs/stepper.png
# make test            the tests; or test-unit[-AREA], test-launcher, test-programs, test-clients, test-lab, test-pages
# make test-all        every program under every collector and mode, where `test` takes a cross-section
# make fuzz            libFuzzer on each parser, for FUZZ_SECONDS; soak runs each collector for MINUTES
# make lint            formatting and static checks
# make bench           speed beside HotSpot 25 (PEER_JDK=dir names that JDK); bench-lab measures gari-lab
# make install         installs into PREFIX (/usr/local); uninstall removes it again, and deb builds a Debian package
# make debug           build/debug/bin/gari, with assertions; test-debug tests it
# make sanitize        build/sanitize/bin/gari, with assertions, ASan and UBSan; test-sanitize tests it
# make races           build/races/bin/gari, with assertions and TSan; test-races tests its collectors
#
# JAVA_HOME=dir chooses the JDK, BUILD=dir the output folder, and VARIANT=debug|sanitize|races any target's variant.

SHELL := /bin/bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The rest of this file needs the tools that setup installs, so the other goals go to a make that starts after it.
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup after-setup $(LATER_GOALS)
setup:
	@scripts/setup $(LATER_GOALS)
after-setup: setup
	@$(MAKE) $(LATER_GOALS)
$(LATER_GOALS): after-setup
	@:

else

VARIANT ?= release
BUILD ?= $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))
GARI := $(BUILD)/bin/gari
LAB := $(BUILD)/bin/gari-lab
STUBS := $(BUILD)/lib/gari/stubs
API := $(BUILD)/lib/gari.jar

.PHONY: all debug sanitize races clean demo picture replay-picture stepper-picture bench
all: $(GARI) $(LAB) $(STUBS) $(API)

debug sanitize races:
	@$(MAKE) VARIANT=$@ BUILD=$(BUILD)/$@

clean:
	rm -rf $(BUILD)

ifeq ($(JAVA_HOME),)
JAVA_HOME := $(shell javac=$$(command -v javac) && dirname "$$(dirname "$$(readlink -f "$$javac")")")
endif
export JAVA_HOME
ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
ifeq ($(shell test -x "$(JAVA_HOME)/bin/javac" && echo found),)
$(error no JDK found$(if $(JAVA_HOME), in $(JAVA_HOME)): run `make setup`, or set JAVA_HOME to a JDK 17, 21 or 25)
endif
endif
# The test driver passes arguments that are not ASCII, which needs this locale.
JAVA := LC_ALL=C.UTF-8 "$(JAVA_HOME)/bin/java"
JAVAC := "$(JAVA_HOME)/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8

# Makes the target's folder and names the step. V=1 shows the commands too.
step = @mkdir -p $(@D) && echo "  $(1) $@"
Q := $(if $(V),,@)
find_files = $(sort $(shell find $(wildcard $(1)) /dev/null $(2)))

# ---- C ----

LAYERS := native vm gc classfile support
SOURCES := $(call find_files,$(LAYERS),-name '*.c')
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

SANITIZERS := -fsanitize=address,undefined -fno-sanitize=alignment -fno-sanitize-recover=all
FLAGS_release := -O2 -DNDEBUG
# Under -Og, GCC cannot inline the visitors that the tracing loops are specialised with.
FLAGS_debug := -O1 -fno-omit-frame-pointer
FLAGS_sanitize := -O1 -fno-omit-frame-pointer $(SANITIZERS)
# TSan does not model fences, and GCC warns of each.
FLAGS_races := -O1 -fno-omit-frame-pointer -fsanitize=thread -Wno-tsan
VARIANT_FLAGS := $(or $(FLAGS_$(VARIANT)),$(error VARIANT must be release, debug, sanitize or races))

LANGUAGE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -isystem "$(JAVA_HOME)/include" -isystem "$(JAVA_HOME)/include/linux"
# Java's integers wrap, its floating-point operations round one by one, and the heap is read as many types.
JAVA_SEMANTICS := -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno
# Any x86-64 processor since 2009 counts bits and rounds in one instruction.
CPU_FLAGS := -march=x86-64-v2 -fcf-protection=none
# The executable is position-independent because the heap and the shape space take the low addresses.
COMPILE_FLAGS = $(LANGUAGE_FLAGS) -g -Wall -Wextra -Werror $(JAVA_SEMANTICS) $(CPU_FLAGS) \
    -fvisibility=hidden -fPIE -pthread $(VARIANT_FLAGS)
# Under HotSpot's library name, the executable itself gives the JDK's libraries the JVM_* functions that they import.
LINK_FLAGS := -pie -pthread -rdynamic -Wl,-soname,libjvm.so $(VARIANT_FLAGS)
# The symbols of a shared library that gari linked would replace a JNI library's own. So libffi is linked statically and
# hidden, and libzip is loaded privately (see classfile/libzip.h). Tests link libzip, to write jars.
VM_LIBRARIES := -l:libffi.a -Wl,--exclude-libs,libffi.a -lm -ldl
LIBRARIES := -lzip $(VM_LIBRARIES)

# A handler ends by jumping to the next. If that became a call, the C stack would grow with each instruction.
# GCC would also make one of two equal handlers a jump to the other, and move slots through vector registers.
# Processors tell branch histories apart by the low bits of addresses, so aligned handlers are predicted much worse.
HANDLER_FLAGS := $(if $(findstring clang,$(CC)),,-fno-ipa-icf -fno-crossjumping -fno-tree-slp-vectorize -falign-functions=1)
$(BUILD)/obj/vm/interpreter/handlers/%.o $(BUILD)/obj/native/intrinsics/%.o $(BUILD)/obj/vm/compiler/handlers.o \
    $(BUILD)/obj/vm/tools/jvmti/handlers.o $(BUILD)/obj/vm/tools/stepper/handlers.o: \
    COMPILE_FLAGS += -O2 -foptimize-sibling-calls -fno-stack-protector -fomit-frame-pointer -fno-sanitize=all \
    $(HANDLER_FLAGS)

$(BUILD)/obj/native/intrinsics/loops.o: HANDLER_FLAGS := -O3

$(BUILD)/obj/%.o: %.c Makefile
	$(call step,CC)
	$(Q)$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(GARI): $(call objects_of,$(SOURCES))
	$(call step,LD)
	$(Q)$(CC) $(LINK_FLAGS) $(LDFLAGS) $^ $(VM_LIBRARIES) -o $@

# The assembler puts the pages' own files, and Chart.js, into gari-lab.
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
PAGE_OBJECTS := $(call objects_of,$(shell grep -rl '^PAGE_ASSET' lab --include='*.c'))
$(PAGE_OBJECTS): $(call find_files,lab,-name '*.html' -o -name '*.css' -o -name '*.js' -o -name '*.java') $(CHART_JS)
$(PAGE_OBJECTS): COMPILE_FLAGS += -DCHART_JS='"$(CHART_JS)"'
$(CHART_JS):
	$(error $@ is missing: run `make setup`, or set CHART_JS to the chart.min.js of Chart.js 3)

$(LAB): $(call objects_of,$(call find_files,lab support,-name '*.c'))
	$(call step,LD)
	$(Q)$(CC) -pie -pthread $(VARIANT_FLAGS) $(LDFLAGS) $^ -ljansson -larchive -lexpat -lm -o $@

# ---- The Java that gari brings itself ----

# Programs compile against gari.Heap: in the jar, or in the folder if gari launches their source.
API_CLASSES := $(BUILD)/lib/gari/api
$(API): $(wildcard jdk-stubs/gari/*.java)
	$(call step,JAR)
	$(Q)$(JAVAC) -g --release 17 -Xlint:all -Werror -d $(API_CLASSES) $^
	$(Q)"$(JAVA_HOME)/bin/jar" --create --file $@ -C $(API_CLASSES) .

STUB_MODULES := $(filter-out gari,$(patsubst jdk-stubs/%/,%,$(wildcard jdk-stubs/*/)))
STUB_SOURCES := $(call find_files,$(STUB_MODULES:%=jdk-stubs/%),-name '*.java')
# --release would hide the JDK's internals, and the symbol file would warn of each use of them.
# Concatenation is inline because stubs run before java.lang.invoke can.
compile_stubs = $(JAVAC) -g -source 17 -target 17 -XDstringConcat=inline -XDignore.symbol.file -proc:none \
    -d $(1) --module-source-path $(1) \
    $(foreach module,$(STUB_MODULES),--patch-module $(module)=jdk-stubs/$(module)) $(STUB_SOURCES)

# A folder and not a jar, so that a start does not load libzip and all that it needs.
$(STUBS): $(STUB_SOURCES) $(call find_files,jdk-stubs,-type d) $(API) Makefile
	$(call step,JAVAC)
	$(Q)rm -rf $(BUILD)/stubs && mkdir -p $(BUILD)/stubs
	$(Q)$(if $(STUB_SOURCES),$(call compile_stubs,$(BUILD)/stubs) -Xlint:-options)
	$(Q)rm -rf $@ && cp -R $(API_CLASSES) $@ && cp -R $(STUB_MODULES:%=$(BUILD)/stubs/%/.) $@ && touch $@

EXAMPLES := $(BUILD)/examples/compiled
$(EXAMPLES): $(wildcard examples/*.java) | $(API)
	$(call step,JAVAC)
	$(Q)$(JAVAC) -g --release 17 -cp $(API) -d $(@D) $^ && touch $@

demo: all $(EXAMPLES)
	$(LAB) compare --logs $(BUILD)/demo -o $(BUILD)/demo/report.html -- -Xmx512m -cp $(BUILD)/examples Pedidos

picture: demo
	node tests/lab/screenshot.js $(BUILD)/demo/report.html docs/report.png 1280 '#charts'

replay-picture: all $(EXAMPLES)
	$(GARI) -Xmx32m -XX:+UseSerialGC -XX:MaxTenuringThreshold=1 -XX:RecordHeap=$(BUILD)/playlist.recording \
	    -cp $(BUILD)/examples Playlist
	$(LAB) replay $(BUILD)/playlist.recording -o $(BUILD)/replay.html
	node tests/lab/screenshot.js '$(BUILD)/replay.html#objects-6' docs/replay.png 1280 '#keys'

stepper-picture: all $(EXAMPLES)
	$(GARI) -Xbatch -XX:RecordSteps=Basket.total -XX:RecordStepsFile=$(BUILD)/basket.recording -cp $(BUILD)/examples Basket
	$(LAB) replay $(BUILD)/basket.recording --source examples -o $(BUILD)/steps.html
	node tests/lab/screenshot.js '$(BUILD)/steps.html#step-14' docs/stepper.png 1280 '#keys'

include tests/tests.mk
include tests/fuzz/fuzz.mk
include scripts/lint.mk
include scripts/site/site.mk
include packaging/package.mk
-include $(call find_files,$(BUILD)/obj,-name '*.d')

endif
