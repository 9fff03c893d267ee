# The stages that the Makefile runs side by side, and what each must wait for.

include scripts/tools.mk

.PHONY: own-examples own-fixtures lint generate generate-examples generate-fixtures

# LTO uses one core, and a target folder serves one build at a time. So the
# examples, which have the large dependencies, get a folder of their own.
APART = CARGO_TARGET_DIR="$$CARGO_TARGET_DIR/examples"

# With the machine's own tools.

own-native own-behaviour: own-fixtures own-examples

own-examples:
	@$(WITH_OWN_TOOLS) && $(APART) scripts/generate examples

own-fixtures:
	@$(WITH_OWN_TOOLS) && scripts/generate tests

own-%:
	@$(WITH_OWN_TOOLS) && scripts/test $*

# With those of scripts/setup.

generate: generate-fixtures generate-examples

generate-examples:
	@$(WITH_TOOLS) && $(APART) scripts/generate examples

generate-fixtures:
	@$(WITH_TOOLS) && scripts/generate tests bench

# These generate their own packages.
test-cli test-cli-rest test-stored: test-%:
	@$(WITH_TOOLS) && scripts/test $*

test-%: generate
	@$(WITH_TOOLS) && scripts/test $*

lint: generate
	@$(WITH_TOOLS) && scripts/lint
