foreach(part platform topology engines nic fabric time)
  add_subdirectory(${part})
endforeach()
