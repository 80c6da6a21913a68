# Builds cruet.bit from the files beside this script:
#
#     vivado -mode batch -source bitstream.tcl
#
# Reports go to reports/. If timing is not met, the status is 1 and there is no bitstream.

cd [file dirname [file normalize [info script]]]
source settings.tcl
file delete cruet.bit
file mkdir reports

foreach path $sources {
    if {[file extension $path] eq ".sv"} {
        read_verilog -sv $path
    } else {
        read_verilog $path
    }
}
foreach path $constraints {
    read_xdc $path
}

set generics {}
dict for {name value} $parameters {
    lappend generics -generic $name=$value
}
synth_design -top cruet_board -part $part {*}$generics
report_utilization -hierarchical -file reports/utilisation-synthesised.txt

opt_design -directive Explore
place_design -directive Explore
phys_opt_design -directive Explore
route_design -directive Explore
phys_opt_design -directive Explore

write_checkpoint -force routed.dcp
report_utilization -file reports/utilisation.txt
report_timing_summary -max_paths 20 -report_unconstrained -file reports/timing.txt
report_drc -file reports/drc.txt

foreach check {setup hold} {
    set slack [get_property SLACK [get_timing_paths -$check -max_paths 1]]
    puts "Worst $check slack: $slack ns"
    if {![string is double -strict $slack] || $slack < 0} {
        puts stderr "ERROR: $check timing is not met; see reports/timing.txt"
        exit 1
    }
}

write_bitstream -force cruet.bit
