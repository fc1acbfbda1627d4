aicsim_add_layer(aicsim_isa PkgConfig::Highway)
