# The instruction set and the microcode.

.PHONY: generate

generate: setup ## regenerate the files that come from the instruction table and the microcode
	$(PYTHON) -m scripts.generate.isa
