target_sources(weir PRIVATE benchmark.cpp communicators.cpp curves.cpp explanations.cpp html.cpp layout.cpp maps.cpp
  network.cpp page.cpp page_json.cpp profile.cpp remedies.cpp report.cpp results.cpp sections.cpp shares.cpp sweep.cpp
  sweep_rows.cpp traffic.cpp verdict.cpp wording.cpp)
