# CPack runs this on the staged files. It adds all that the package has outside its prefix: links, under names that
# no other MPI uses. They are relative, so they also work where the package is only unpacked.
function(link name suffix)
  set(target ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/${name})
  set(link ${CPACK_TEMPORARY_DIRECTORY}/usr/${name}${suffix})
  if(EXISTS ${target})
    cmake_path(GET link PARENT_PATH parent)
    cmake_path(RELATIVE_PATH target BASE_DIRECTORY ${parent})
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${target} ${link} SYMBOLIC)
  endif()
endfunction()

foreach(name bin/weir lib/cmake/Weir share/doc/weir share/man/man7/fi_weir.7)
  link(${name} "")
endforeach()
foreach(name mpicc mpicxx mpif90 mpifort mpiexec)
  link(bin/${name} .weir)
endforeach()

# Whatever the umask was.
execute_process(COMMAND chmod -R a+rX,go-w ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
