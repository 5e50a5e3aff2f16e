# `make demo`, `make desk` and `make test` do all their own set-up, inside this folder, except that `make test`
# installs SWI-Prolog and Chromium if they are missing, and says so first.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := .venv/bin
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)

# $(call need,test that passes if it is there,Debian package,what to do elsewhere)
need = @{ $(1); } >/dev/null 2>&1 || { \
	command -v apt-get >/dev/null || { echo "$(2) is missing. $(3)"; exit 1; }; \
	echo "Installing the Debian package $(2) with apt-get."; \
	$(SUDO) apt-get update -qq && \
	$(SUDO) apt-get install -y -qq --no-install-recommends $(2); }

.PHONY: demo desk test lint benchmarks everything

demo: $(UV)
	@$(UV) sync --quiet --frozen --inexact --no-dev --python $(PYTHON)
	$(RUN)/negolog negotiate examples/camera/seller.lp examples/camera/buyer.lp

desk: $(UV)
	@$(UV) sync --quiet --frozen --inexact --no-dev --extra desk --extra report --python $(PYTHON)
	$(RUN)/python examples/desk/demo.py desk.db
	$(RUN)/negolog serve examples/desk/policy.lp --inputs examples/desk/inputs.json --demo

test: everything
	$(call need,command -v chromium || ! command -v apt-get,chromium)
	$(call need,$(RUN)/python -m playwright --version || ! command -v apt-get,libatomic1)
	$(RUN)/pytest -q -n auto --dist worksteal

lint: everything
	$(RUN)/ruff check .
	$(RUN)/ruff format --check .
	$(RUN)/mypy
	$(RUN)/lint-imports

benchmarks: everything
	$(RUN)/python -m benchmarks

everything: $(UV)
	$(call need,command -v swipl,swi-prolog-nox,On macOS: brew install swi-prolog)
	@$(UV) sync --quiet --frozen --all-extras --all-groups --python $(PYTHON)

$(UV):
	$(call need,$(PYTHON) -c 'import ensurepip',python3-venv,Install Python 3.11 or later.)
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
