# The core as IP, synthesis, boards and proofs.

.PHONY: registers synth bitstream program lint-rtl

registers: setup ## regenerate the files that come from the register map and the SoC
	$(PYTHON) -m scripts.generate.registers
	$(PYTHON) -m scripts.generate.soc_header

synth: setup ## area and logic delay with Yosys [BUILD=z7020]
	$(PYTHON) -m scripts.synth --build '$(BUILD)'
