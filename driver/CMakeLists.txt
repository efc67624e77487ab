foreach(part abi clock nic provider manager)
  add_subdirectory(${part})
endforeach()
