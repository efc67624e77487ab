# WEIR_SANITIZE instruments the parts of Weir. All else is compiled as in the ordinary build, so ccache has it.
set(WEIR_SANITIZE "" CACHE STRING "address, thread, fuzzer (with clang) or nothing; see scripts/sanitize")

set(weir_sanitizers_address address,undefined,float-cast-overflow)
set(weir_sanitizers_fuzzer ${weir_sanitizers_address},fuzzer-no-link)
set(weir_sanitizers_thread thread)
if(WEIR_SANITIZE)
  if(NOT weir_sanitizers_${WEIR_SANITIZE})
    message(FATAL_ERROR "WEIR_SANITIZE is none of address, thread and fuzzer")
  endif()
  # With a sanitizer, Debian's GCC would keep SystemC in programs that do not use it, and so lack sc_main.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -fsanitize=${weir_sanitizers_${WEIR_SANITIZE}} -Wl,--as-needed")
endif()

function(weir_sanitize target)
  set(flags -fsanitize=${weir_sanitizers_${WEIR_SANITIZE}})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(NOT WEIR_SANITIZE)
    return()
  elseif(WEIR_SANITIZE STREQUAL thread)
    if(NOT target MATCHES "^(weir_time|threads_test)$")
      return()
    endif()
  elseif(target MATCHES "^weir_(driver|pmix)$")
    # Every process of a run preloads these, shells too, so they can have no sanitizer's runtime.
    set(flags -fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error)
  elseif(target MATCHES "^weir_(rtl_|loader|cxx_bindings)" OR (folder MATCHES "^(tests|bench)" AND NOT target MATCHES "fuzz|threads"))
    return()
  endif()
  # A target's own -O0 comes later, and wins.
  target_compile_options(${target} BEFORE PRIVATE ${flags} -fno-sanitize-recover=all -Og -g1 -fno-omit-frame-pointer -w)
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "SHARED|MODULE")
    target_link_options(${target} PRIVATE ${flags})
  endif()
endfunction()

if(WEIR_SANITIZE STREQUAL fuzzer)
  set(CMAKE_CXX_FLAGS_RELEASE -O0)
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)  # one set of reduction kernels is enough
endif()
