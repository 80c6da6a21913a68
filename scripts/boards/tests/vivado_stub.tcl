# Stands in for Vivado under tclsh: `tclsh vivado_stub.tcl SCRIPT SETUP_SLACK HOLD_SLACK`.
#
# It knows only the commands and options listed here, fails on a file that is missing, and prints
# each call. Constraint files are run too.

lassign $argv script slacks(-setup) slacks(-hold)

set commands {
    add_files {-norecurse}
    close_project {}
    create_clock {-name -period}
    create_project {-force -part}
    current_design {}
    current_fileset {}
    get_ports {}
    get_property {}
    get_timing_paths {-setup -hold -max_paths}
    ipx::associate_bus_interfaces {-busif -clock}
    ipx::check_integrity {}
    ipx::create_xgui_files {}
    ipx::current_core {}
    ipx::package_project {-root_dir -vendor -library -taxonomy -import_files -force}
    ipx::save_core {}
    ipx::update_checksums {}
    opt_design {-directive}
    phys_opt_design {-directive}
    place_design {-directive}
    read_verilog {-sv}
    read_xdc {}
    report_drc {-file}
    report_timing_summary {-max_paths -report_unconstrained -file}
    report_utilization {-hierarchical -file}
    route_design {-directive}
    set_false_path {-from -to}
    set_property {-dict}
    synth_design {-top -part -generic}
    write_bitstream {-force}
    write_checkpoint {-force}
}

proc call {name options args} {
    if {$name eq "get_timing_paths"} {
        set result $::slacks([lindex $args 0])
    } else {
        set result [lindex $args end]
    }
    foreach word $args {
        if {[regexp {^-[a-z]} $word] && $word ni $options} {
            error "$name has no option $word"
        }
    }
    if {$name in {add_files read_verilog read_xdc}} {
        foreach path $result {
            if {[file pathtype $path] ne "relative" || ![file isfile $path]} {
                error "$path is not a file in the project"
            }
        }
    }
    puts "$name [join $args]"
    if {$name eq "read_xdc"} {
        source $result
    }
    return $result
}

namespace eval ipx {}
dict for {name options} $commands {
    interp alias {} ::$name {} call $name $options
}
source $script
