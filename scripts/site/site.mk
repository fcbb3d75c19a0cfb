# The lessons as a site that needs no network. The top Makefile includes this file.

SITE := $(BUILD)/lessons
.PHONY: lessons
lessons: all $(EXAMPLES)
	@command -v cmark-gfm >/dev/null || { echo 'Error: cmark-gfm is missing: run `make setup lessons`' >&2; exit 1; }
	$(Q)rm -rf $(SITE) && scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	    $(JAVA) -XX:TieredStopAtLevel=1 scripts/site/Site.java $(BUILD) "$$scratch" $(SITE)
	$(Q)cat lab/page/page.css scripts/site/site.css >$(SITE)/site.css && cp -R examples $(SITE)
	@echo "The lessons start at $(SITE)/index.html"
