# Cargo does the building. This file is for OpenBench, and for the profile-guided build.
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]
#   make pgo

EXE ?= caponier
FEATURES ?=
CARGO_TARGET_DIR ?= target
export EVALFILE CARGO_TARGET_DIR

SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
BUILD := cargo build --locked --release --features "$(FEATURES)"
BINARY := release/caponier$(SUFFIX)

PGO := $(abspath $(CARGO_TARGET_DIR))/pgo
# It comes with `rustup component add llvm-tools`, and must match the compiler's LLVM.
PROFDATA ?= $(shell rustc --print target-libdir)/../bin/llvm-profdata

.PHONY: engine pgo

engine:
	$(BUILD) --no-default-features
	cp "$(CARGO_TARGET_DIR)/$(BINARY)" "$(EXE)$(SUFFIX)"

pgo:
	"$(PROFDATA)" merge --version
	RUSTFLAGS="-Cprofile-generate=$(PGO)/profiles" $(BUILD) --target-dir "$(PGO)"
	rm -rf "$(PGO)/profiles"
	"$(PGO)/$(BINARY)" bench 16
	"$(PGO)/$(BINARY)" perft 6 --hash 0
	"$(PROFDATA)" merge -o "$(PGO)/merged.profdata" "$(PGO)/profiles"
	RUSTFLAGS="-Cprofile-use=$(PGO)/merged.profdata" $(BUILD) --target-dir "$(PGO)"
	cp "$(PGO)/$(BINARY)" "$(EXE)$(SUFFIX)"
