# Packages the core's forms and the bridge for Vivado's IP catalogue, into repository/:
#
#     vivado -mode batch -source package_ip.tcl
#
# The packager infers the AXI interfaces, the clock and the reset from the names of the ports.

cd [file dirname [file normalize [info script]]]
source settings.tcl

dict for {name buses} $modules {
    create_project -force $name projects/$name -part $part
    # The packager would otherwise drop the files that it thinks unused, such as packages. The
    # order in which they are added is then the compile order.
    set_property source_mgmt_mode DisplayOnly [current_project]
    add_files -norecurse [concat $sources src/${name}_ip.v]
    set_property top ${name}_ip [current_fileset]

    ipx::package_project -root_dir repository/$name -vendor cruet -library ip \
        -taxonomy /UserIP -import_files -force
    set ip [ipx::current_core]
    set_property name $name $ip
    set_property display_name $name $ip
    set_property version $version $ip
    foreach bus $buses {
        ipx::associate_bus_interfaces -busif $bus -clock aclk $ip
    }

    ipx::create_xgui_files $ip
    ipx::update_checksums $ip
    ipx::check_integrity $ip
    ipx::save_core $ip
    close_project
}
