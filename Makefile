# Cargo does the building. This file is for OpenBench, and builds the engine without its tools:
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]

EXE ?= caponier
FEATURES ?=
CARGO_TARGET_DIR ?= target
export EVALFILE CARGO_TARGET_DIR

SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	cargo build --locked --release --no-default-features --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/caponier$(SUFFIX)" "$(EXE)$(SUFFIX)"
