# The static checks. The top Makefile includes this file.

.PHONY: lint lint-format lint-tidy lint-java lint-js lint-shell lint-includes lint-handlers
lint: lint-format lint-shell lint-includes lint-handlers lint-js lint-java lint-tidy

C_FILES := $(call find_files,$(LAYERS) lab tests examples docs,-name '*.[ch]')

lint-format:
	@echo "  clang-format" && clang-format --dry-run -Werror $(C_FILES)

# How many states of a function the analyzer explores. Its own default takes far longer.
ANALYZER_NODES ?= 20000
lint-tidy:
	@echo "  clang-tidy" && printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- $(LANGUAGE_FLAGS) -DCHART_JS='""' -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

lint-includes:
	@echo "  includes" && scripts/check-includes

lint-handlers: $(call objects_of,$(call find_files,vm/interpreter/handlers native/intrinsics vm/tools/*/handlers.c,-name '*.c'))
	@echo "  handlers" && scripts/check-handlers $^

STUB_LINT := -Xlint:all,-options -Werror
lint-java: $(TOOLS) $(API) $(CLIENT_CLASSES)/compiled
	@echo "  javac -Xlint" && rm -rf $(BUILD)/lint && mkdir -p $(BUILD)/lint/stubs
	$(Q)$(if $(STUB_SOURCES),$(call compile_stubs,$(BUILD)/lint/stubs) $(STUB_LINT))
	$(Q)$(JAVAC) -Xlint:all -Werror -cp $(API) -d $(BUILD)/lint $(wildcard examples/*.java tests/tools/*.java tests/launcher/*.java) \
	    $(if $(shell grep '^JAVA_VERSION="17' "$(JAVA_HOME)/release"),,$(wildcard examples/jdk21/*.java)) scripts/site/Site.java \
	    $(wildcard lab/*/*.java tests/lab/*.java tests/differential/*.java tests/fuzz/*.java tests/soak/*.java tests/faults/*.java)
	$(Q)$(JAVA) $(TOOL_OPTIONS) LintPrograms tests/programs tests/bench

# Only Debian's own Node.js looks in that folder by itself.
lint-js:
	@echo "  eslint" && NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 lab tests/lab tests/fuzz
	@echo "  tsc --checkJs" && tsc --project lab

lint-shell:
	@echo "  shellcheck" && grep -rlE '^#!.*\b(ba)?sh$$|^# shellcheck shell=' .ci packaging scripts tests | xargs shellcheck -x
