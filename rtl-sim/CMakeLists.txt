foreach(part platform topology engines nic fabric time traffic)
  add_subdirectory(${part})
endforeach()
