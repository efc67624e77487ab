// Pages as Chromium lays them out. It opens only files, and can resolve no name.
#include "tests/report/reporting.hpp"

namespace weir::test {
namespace {

const std::string chromium =
    "chromium --headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
    "--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=chromium ";

// Shows the page at a phone's width and a desktop's, with scripts off, and writes down what is wrong.
constexpr const char* inspector = R"(<!DOCTYPE html><pre id="found"></pre>
<iframe sandbox="allow-same-origin" src="r/report.html" width="360"></iframe>
<iframe sandbox="allow-same-origin" src="r/report.html" width="1200"></iframe>
<script>onload = () => {
  const faults = [];
  for (const frame of document.querySelectorAll('iframe')) {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    const check = (holds, fault) => holds || faults.push(frame.width + ': ' + fault);
    check(page.documentElement.scrollWidth <= frame.width, 'it scrolls sideways');
    check(all('script, b, link, iframe').length == 0, 'a name became markup');
    check(all('[src], [href]').every(e => /^(data:|#)/.test(e.getAttribute('src') || e.getAttribute('href'))),
          'it refers to another file');
    check(all('img').every(image => image.naturalWidth > 0), 'an image is broken');
    check(all('figure').length > 0 && all('.headline')[0].innerText.length > 0, 'it is empty');
    for (const link of all('a[download]')) {
      const file = new DOMParser().parseFromString(decodeURIComponent(link.href.replace(/^.*?,/, '')), 'image/svg+xml');
      check(!file.querySelector('parsererror'), link.download + ' is no SVG');
    }
    for (const text of all('svg text')) {
      const box = text.getBoundingClientRect(), edge = text.closest('figure').getBoundingClientRect();
      if (box.width == 0) continue;
      check(box.left >= edge.left - 1 && box.right <= edge.right + 1, text.textContent + ' is cut off');
      check(box.height >= 10, text.textContent + ' is too small');
    }
  }
  found.textContent = 'faults' + '=' + JSON.stringify(faults);
}</script>)";

class FullBrowser : public Reporting, public testing::WithParamInterface<const char*> {};

TEST_P(FullBrowser, ShowsThePageWhole) {
  folder.write("ring.graph",
               "weir-graph 1\nswitch <b>a 2\nswitch b 2\nswitch c 2\nlink <b>a b\nlink b c\nlink c <b>a\n");
  folder.write("inspector.html", inspector);
  const Result made = attempt(GetParam());
  ASSERT_TRUE(made.status == 0 || made.status == 3) << made;
  succeed("weir report r");
  const std::string seen =
      succeed(chromium + "--allow-file-access-from-files --dump-dom \"file://$PWD/inspector.html\"");
  EXPECT_THAT(seen.substr(0, seen.find("</pre>")), HasSubstr("faults=[]"));
  succeed(chromium + "--print-to-pdf=page.pdf \"file://$PWD/r/report.html\"");
  EXPECT_THAT(read_file(folder / "page.pdf").substr(0, 4), "%PDF");
}

INSTANTIATE_TEST_SUITE_P(
    Folders, FullBrowser,
    testing::Values(
        "weir compare --out r -n 20 ./app exchange \"$NAME\"",
        "weir run --out r -n 8 --platform torus-3d ./app crash \"$NAME\"",
        "weir run --out r -n 6 --set topology.kind=graph --set topology.file=ring.graph ./app two",
        "weir bench allreduce --out r -n 8 -m 8:64K --factor 8 --platform dragonfly",
        "weir traffic --out r -n 16 --pattern uniform --load 0.2 --platform torus-2d",
        "weir sweep --out r --vary n=2,4 -- compare ./app sums"));

}  // namespace
}  // namespace weir::test
