# Installing, and the Debian package. The top Makefile includes this file; docs/installing.md describes the targets.

.PHONY: install uninstall deb test-package

PREFIX ?= /usr/local
DEB_FOLDER ?= $(BUILD)
VERSION := $(shell sed -n 's/.*GARI_VERSION "\(.*\)"/\1/p' vm/options/options.h)
# Paths and names go to the scripts in the environment, where no character needs quoting.
install uninstall: export PREFIX := $(PREFIX)

all: $(BUILD)/bin/gari-jdk
$(BUILD)/bin/gari-jdk: packaging/gari-jdk
	$(call step,CP)
	$(Q)cp $< $@

# All that is installed, as it lies under PREFIX. It is made afresh in a temporary folder, so `sudo make install` after
# `make` leaves nothing of root's in the checkout.
with_tree = tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && packaging/tree $(BUILD) "$$tree" $(VERSION) &&

install: all
	$(Q)$(with_tree) packaging/install "$$tree"

uninstall:
	$(Q)packaging/install

deb: all
	$(Q)$(with_tree) packaging/deb "$$tree" $(DEB_FOLDER) $(VERSION)

test-package: all
	@tests/package/run $(BUILD)
