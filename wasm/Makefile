# Builds the engine. Every output goes under build/.
#
#   make native | asan | tsan | fast       liblarder.so: -O1, with sanitizers, or -O3
#   make test [T=arena] [VARIANT=asan]     run tests/engine/<T>_test.c, or all of them
#   make fuzz [T=csv] [ARGS=-runs=1000]    run tests/fuzz/<T>.c under libFuzzer, or all of them
#   make threads | single [QUICK=1]        the engine in build/runtime/; QUICK links in seconds
#   make tidy                              run clang-tidy
#   make python                            build/runtime/python.zip

VARIANT ?= native
TOOLS := $(shell ./toolchain.sh folder)
SRC := $(TOOLS)/src
BUILD := ../build
OUT := $(BUILD)/$(VARIANT)
RUNTIME := $(BUILD)/runtime

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

# Checkouts share compiled objects. Told that emcc is clang, ccache spares starting it at all.
CCACHE := $(shell command -v ccache)
export CCACHE_BASEDIR := $(abspath ..)
export CCACHE_NOHASHDIR := 1
export CCACHE_DEPEND := 1

SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer
FLAGS_native := -O1 -g
FLAGS_asan := -O1 -g1 $(SANITIZE)
FLAGS_tsan := -O1 -g1 -fsanitize=thread
FLAGS_fuzz := -O1 -g1 $(SANITIZE) -fsanitize=fuzzer-no-link
FLAGS_fast := -O3 -g
FLAGS_threads := -O3 -msimd128 -pthread
FLAGS_single := -O3 -msimd128
FLAGS := $(FLAGS_$(VARIANT)) -ffp-contract=off

ifneq ($(filter threads single,$(VARIANT)),)
  EMCC := $(TOOLS)/bin/emcc
  COMPILE := CCACHE_COMPILERTYPE=clang $(CCACHE) $(EMCC)
  OTHER_HOST := engine/entry/native%
else
  # Only clang has libFuzzer.
  CC := $(if $(filter fuzz,$(VARIANT)),clang-22,gcc)
  COMPILE := $(CCACHE) $(CC)
  FLAGS += -fPIC -pthread $(if $(filter x86_64,$(shell uname -m)),-msse4.2)
  OTHER_HOST := engine/entry/wasm%
endif

LIBRARIES := $(addprefix $(SRC)/,libcsv cjson lz4 pcre2 fast-float dragonbox)
PCRE2_PARTS := auto_possess chartables compile context error extuni find_bracket jit_compile match \
  match_data newline ord2utf pattern_info script_run string_utils study substitute substring tables \
  ucd valid_utf xclass
LIBRARY_SOURCES := libcsv/libcsv.c cjson/cJSON.c lz4/lib/lz4.c lz4/lib/xxhash.c \
  $(PCRE2_PARTS:%=pcre2/src/pcre2_%.c)
LIBRARY_FLAGS := -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC \
  $(addprefix -isystem $(SRC)/,libcsv cjson lz4/lib pcre2/src)

OWN_FLAGS := -Wall -Wextra -D_GNU_SOURCE \
  -DLARDER_THREADS=$(if $(filter single,$(VARIANT)),0,1) \
  -Iengine -I../datasets -I../tests/engine $(LIBRARY_FLAGS)

# Sources are named from the project's root.
sources = $(patsubst ../%,%,$(wildcard $(addprefix ../,$1)))
objects = $(patsubst %,$(OUT)/obj/%.o,$1)

ENGINE_SOURCES := $(filter-out wasm/$(OTHER_HOST),$(call sources,wasm/engine/*/*.c wasm/engine/*/*.cc datasets/*.c))
OBJECTS := $(call objects,$(ENGINE_SOURCES)) $(LIBRARY_SOURCES:%=$(OUT)/lib/%.o)
SUPPORT := $(call objects,$(call sources,tests/engine/support/*.c))
TESTS := $(or $(T),$(patsubst tests/engine/%_test.c,%,$(call sources,tests/engine/*_test.c)))
FUZZERS := $(or $(T),$(patsubst tests/fuzz/%.c,%,$(call sources,tests/fuzz/*.c)))

.PHONY: native asan tsan fast threads single python test fuzz run-fuzzers tidy always

native asan tsan fast:
	@$(MAKE) VARIANT=$@ $(BUILD)/$@/liblarder.so
threads single:
	@$(MAKE) VARIANT=$@ $(RUNTIME)/engine-$@.cjs
python: $(RUNTIME)/python.zip

test: $(TESTS:%=test/%)
test/%: $(OUT)/tests/%_test
	@cd $(<D) && echo "test $*" && ./$(<F) $(ARGS)

fuzz:
	@$(MAKE) VARIANT=fuzz run-fuzzers
run-fuzzers: $(FUZZERS:%=fuzz/%)
fuzz/%: ARGS ?= -seed=1 -runs=20000 -max_total_time=20
fuzz/%: $(OUT)/fuzzers/%
	@echo "fuzz $*"; mkdir -p $(OUT)/corpus/$*
	@$< -artifact_prefix=$(OUT)/ -verbosity=0 -print_funcs=0 $(ARGS) $(OUT)/corpus/$* \
	  $(wildcard ../tests/fuzz/seeds/$*)

# The WebAssembly host is left out, since only Emscripten has its headers.
TIDIED := $(filter %.c,$(ENGINE_SOURCES)) $(call sources,tests/engine/*.c tests/engine/*/*.c tests/fuzz/*.c)
tidy: $(TIDIED:%=tidy/%)
tidy/%: | $(LIBRARIES)
	@report=$$(clang-tidy-22 --quiet ../$* -- -std=gnu23 $(OWN_FLAGS) 2>&1) || { echo "$$report"; false; }

$(LIBRARIES):
	@./toolchain.sh library $(@F)
$(TOOLS)/bin/emcc:
	@./toolchain.sh emscripten

# Code that runs once a query, not once a row, is made small for the download, and quick to compile
# for tests.
PLANNING := analyzer dataframe optimizer physical plan scheduler session sql
$(call objects,$(filter $(addsuffix /%,$(PLANNING:%=wasm/engine/%)),$(ENGINE_SOURCES))): \
  FLAGS += $(if $(EMCC),-Oz,$(if $(filter fast,$(VARIANT)),,-O0))

$(OUT)/obj/%.c.o: ../%.c Makefile | $(LIBRARIES) $(EMCC)
	@mkdir -p $(@D)
	@$(COMPILE) -std=gnu23 $(FLAGS) $(OWN_FLAGS) -MD -MP -c $< -o $@

# Shims over header-only C++ libraries. They must not need the C++ runtime.
$(OUT)/obj/%.cc.o: ../%.cc Makefile | $(LIBRARIES) $(EMCC)
	@mkdir -p $(@D)
	@$(COMPILE) -std=c++23 -fno-exceptions -fno-rtti $(FLAGS) -fno-sanitize=vptr \
	  $(OWN_FLAGS) -MD -MP -c $< -o $@ \
	  $$(printf -- '-isystem %s ' $(SRC)/*/include $(SRC)/dragonbox/include/dragonbox-*)

$(OUT)/lib/%.c.o: Makefile | $(LIBRARIES) $(EMCC)
	@mkdir -p $(@D)
	@$(COMPILE) $(FLAGS) $(LIBRARY_FLAGS) -w -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DSUPPORT_UNICODE \
	  $(if $(filter pcre2/% cjson/%,$*),-Os) $(if $(filter pcre2/%,$*),-fno-sanitize=all) \
	  -MD -c $(SRC)/$*.c -o $@

# Changes when a source is added or removed, or a link option changes, and so forces a new link.
LINK_INPUTS := $(ENGINE_SOURCES) QUICK=$(QUICK)
$(OUT)/link-inputs: always
	@mkdir -p $(@D)
	@echo $(LINK_INPUTS) | cmp -s - $@ || echo $(LINK_INPUTS) >$@

LINK := $(CC) $(FLAGS)

$(OUT)/liblarder.a: $(OBJECTS) $(OUT)/link-inputs
	@rm -f $@
	@ar qcs $@ $(OBJECTS)

$(OUT)/liblarder.so: $(OBJECTS) $(OUT)/link-inputs
	@$(LINK) -shared -Wl,-Bsymbolic $(OBJECTS) -lm -o $@ \
	  $(if $(filter asan tsan,$(VARIANT)),,-Wl,--no-undefined)

$(OUT)/tests/%: $(OUT)/obj/tests/engine/%.c.o $(SUPPORT) $(OUT)/liblarder.a
	@mkdir -p $(@D)
	@$(LINK) $^ -lm -o $@

$(OUT)/fuzzers/%: $(OUT)/obj/tests/fuzz/%.c.o $(SUPPORT) $(OUT)/liblarder.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer $^ -lm -o $@

EXPORTS := _malloc,_free,_larder_open,_larder_dataset_size,_larder_dataset_read
WASM_LINK := --no-entry -sDEFAULT_TO_CXX=0 \
  --js-library host/imports.js -sEXPORTED_FUNCTIONS=$(EXPORTS) \
  -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=worker,node -sDYNAMIC_EXECUTION=0 \
  -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory,mainScriptUrlOrBlob -sFILESYSTEM=0 \
  -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=4GB \
  -sMEMORY_GROWTH_GEOMETRIC_CAP=16MB -sSTACK_SIZE=4MB -Wno-pthreads-mem-growth
# Browsers optimise a function between its calls, so a kernel must not be merged into a long loop.
WASM_LINK += -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
WASM_LINK_threads := -sDEFAULT_PTHREAD_STACK_SIZE=2MB '-sPTHREAD_POOL_SIZE=Module["threads"]'

$(OUT)/engine.js: $(OBJECTS) $(OUT)/link-inputs host/imports.js
	@$(EMCC) $(FLAGS) $(WASM_LINK) $(WASM_LINK_$(VARIANT)) $(if $(QUICK),-O1 -g2,-Os) \
	  $(OBJECTS) -o $@

$(RUNTIME)/engine-$(VARIANT).cjs: $(OUT)/engine.js
	@mkdir -p $(@D)
	@cp $(OUT)/engine.wasm $(@:.cjs=.wasm)
	@cp $< $@

$(RUNTIME)/python.zip: $(shell find pyspark host -name '*.py') host/pack.js ../package-lock.json
	@mkdir -p $(@D)
	@node host/pack.js $@

-include $(wildcard $(OUT)/obj/*/*.d $(OUT)/obj/*/*/*.d $(OUT)/obj/*/*/*/*.d)
