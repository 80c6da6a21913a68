// The sources of cruet_core, in compile order, relative to this file.
bus/cruet_regs_pkg.sv
aes/cruet_aes_pkg.sv

bus/cruet_fifo.sv
aes/cruet_aes_sub.sv
aes/cruet_aes_mix_terms.sv
aes/cruet_aes_mix.sv
aes/cruet_aes_keys.sv
aes/cruet_aes_pipeline.sv
aes/cruet_aes_ring.sv
aes/cruet_aes_ctr.sv
sponge/cruet_keccak_theta.sv
sponge/cruet_keccak.sv

bus/cruet_axil_port.sv
bus/cruet_counters.sv
bus/cruet_regs.sv
bus/cruet_core.sv
