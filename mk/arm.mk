# The Neon and Cortex-M4 back ends.

M4_TOOLCHAIN = --toolchain "$$PWD/sw_host/libcruet/cmake/cortex-m4.cmake"

.PHONY: bench-m4 bench-neon example-m4

bench-m4: setup ## Cortex-M4 instructions, stack and modelled cycles: build/report/m4.json
	$(PYTHON) -m scripts.figures.arm.m4

bench-neon: setup ## Neon instruction counts beside liboqs's: build/report/neon.json
	$(PYTHON) -m scripts.figures.arm.neon

example-m4: setup ## link the STM32L4R5 example: build/stm32l4r5/example.elf
	@$(call cmake_build,sw_host/libcruet/examples/stm32l4r5,stm32l4r5,$(M4_TOOLCHAIN),example.elf)
