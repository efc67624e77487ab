# An installed Weir has the layout of the build tree, and names no folder by its full path, so it may be moved.
# Data.cmake installs share/weir.

# In /usr/local itself, Weir's MPI would hide the system's.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /usr/local/weir)
endif()

# Every program and shared library that `all` builds for bin/, lib/ or libexec/.
function(weir_install_targets directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    get_target_property(is_on_demand ${target} EXCLUDE_FROM_ALL)
    if(is_on_demand OR NOT type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
      continue()
    elseif(type STREQUAL EXECUTABLE)
      get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
    else()
      get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
    endif()
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_BINARY_DIR})
    if(folder MATCHES "^(bin|lib|libexec)$")
      # Otherwise CMake pads the build's search path with an empty entry, which means the current folder.
      set_target_properties(${target} PROPERTIES
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
      install(TARGETS ${target} DESTINATION ${folder})
    endif()
  endforeach()

  get_directory_property(below DIRECTORY ${directory} SUBDIRECTORIES)
  list(REMOVE_ITEM below ${PROJECT_SOURCE_DIR}/tests)
  foreach(each ${below})
    weir_install_targets(${each})
  endforeach()
endfunction()
weir_install_targets(${PROJECT_SOURCE_DIR})

configure_file(driver/provider/fi_ext_weir.h include/rdma/fi_ext_weir.h COPYONLY)
configure_file(cmake/WeirConfig.cmake lib/cmake/Weir/WeirConfig.cmake COPYONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(lib/cmake/Weir/WeirConfigVersion.cmake COMPATIBILITY SameMinorVersion)

# What is no target: MPICH, the compiler wrappers, and links.
install(DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib DESTINATION .
  USE_SOURCE_PERMISSIONS FILES_MATCHING PATTERN mpi* PATTERN libmpi*)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/driver DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/lib/weir-valgrind.supp DESTINATION lib)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/weir)
install(DIRECTORY docs DESTINATION share/doc/weir)

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  set(page ${PROJECT_SOURCE_DIR}/docs/fi_weir.7.md)
  add_custom_command(OUTPUT fi_weir.7 DEPENDS ${page} VERBATIM
    COMMAND sed 1,/^---$/d ${page} | ${LOWDOWN} -s -Tman --parse-no-super -M title=fi_weir -M section=7
      -M "source=Weir ${PROJECT_VERSION}" -o fi_weir.7)
  add_custom_target(weir_manual_page ALL DEPENDS fi_weir.7)
  install(FILES ${PROJECT_BINARY_DIR}/fi_weir.7 DESTINATION share/man/man7)
endif()
