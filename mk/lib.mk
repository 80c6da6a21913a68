# libcruet on the host.

PREFIX  ?= /usr/local
BACKEND ?= avx2

.PHONY: libcruet install-libcruet bench-peer

libcruet: ## build the shared and static C libraries in build/libcruet
	@$(call cmake_build,sw_host/libcruet,libcruet)

install-libcruet: libcruet ## install them, with headers, under PREFIX (default /usr/local)
	cmake --install build/libcruet --prefix '$(PREFIX)'

bench-peer: setup ## time libcruet beside liboqs: build/report/peer.json
	$(PYTHON) -m scripts.figures.x86 --backend '$(BACKEND)'
