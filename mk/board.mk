# The core as IP, synthesis, boards and proofs.

.PHONY: registers synth bitstream program ip

registers: setup ## regenerate the files that come from the register map and the SoC
	$(PYTHON) -m scripts.generate.registers
	$(PYTHON) -m scripts.generate.soc_header

synth: setup ## area and logic delay with Yosys [BUILD=z7020]
	$(PYTHON) -m scripts.synth --build '$(BUILD)'

bitstream: setup ## build a board's bitstream, or write its Vivado project: BOARD=pynq-z2 [BUILD=]
	$(PYTHON) -m scripts.boards bitstream --board '$(BOARD)' --build '$(BUILD)'

program: setup ## load that bitstream with openFPGALoader: BOARD=pynq-z2 [BUILD=]
	$(PYTHON) -m scripts.boards program --board '$(BOARD)' --build '$(BUILD)'

ip: setup ## package the core for Vivado's block designs [BUILD=z7020]
	$(PYTHON) -m scripts.boards ip --build '$(BUILD)'
