# How make starts a script.

# One folder for every crate in the repository, so that shared dependencies build once.
export CARGO_TARGET_DIR ?= $(CURDIR)/crates/target

# Cargo would otherwise look for make's job server, which it is not given.
WITH_OWN_TOOLS = unset MAKEFLAGS MFLAGS

# The same, with all that scripts/setup has installed.
WITH_TOOLS = $(WITH_OWN_TOOLS) && . "$${XDG_CACHE_HOME:-$$HOME/.cache}/rustgo-dev/env"
