weir_library(weir_plot SOURCES bars.cpp canvas.cpp curves.cpp ruler.cpp text.cpp units.cpp LINKS fmt::fmt)
target_compile_options(weir_plot PRIVATE -O1)
target_link_libraries(weir PRIVATE weir_plot)
