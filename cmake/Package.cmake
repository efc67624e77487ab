# The Debian package. It keeps to a prefix of its own, so that it can stand beside any other MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weir)
set(CPACK_PACKAGE_CONTACT "The Weir authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "runs MPI programs on a simulated network of FPGA switches")
set(CPACK_PACKAGE_DESCRIPTION "Weir runs an unmodified MPI program on a cycle-accurate network whose switches
reduce and multicast, and tells what the offload gained.")
set(CPACK_PACKAGING_INSTALL_PREFIX /usr/lib/weir)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageLinks.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev, libfabric1 (>= 1.17)")  # beyond what the libraries show
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, gfortran, libfabric-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, gtkwave, libfabric-bin, make, sqlite3, valgrind, verilator, zlib1g-dev")
include(CPack)
