# share/weir: the folders that Weir reads as it runs. The build tree has links to them, and an installed Weir copies.
function(weir_data source name)
  set(link ${PROJECT_BINARY_DIR}/share/weir/${name})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${source} ${link} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION share/weir/${name} USE_SOURCE_PERMISSIONS)
endfunction()

foreach(folder cmake congestion driver/abi examples hw rtl-sim/engines)
  weir_data(${PROJECT_SOURCE_DIR}/${folder} ${folder})
endforeach()
weir_data(${WEIR_GENERATED_DIR} generated)
