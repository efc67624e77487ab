# Writes OUT, a C++ file with the digests of SOURCES. By it `weir` knows whether a switch's library is of today's RTL.
set(stamp "")
foreach(source ${SOURCES})
  file(SHA1 ${source} digest)
  string(APPEND stamp ${digest})
endforeach()
file(WRITE ${OUT} "extern \"C\" const char weir_switch_stamp[] = \"${stamp}\";\n")
