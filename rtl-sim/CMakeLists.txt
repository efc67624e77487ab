foreach(part platform design topology engines nic fabric time traffic)
  add_subdirectory(${part})
endforeach()
