# Turns a page into a script for run-page.
function begin_block(language) {
  kind = ""
  if (language == "sh") {
    is_skipped = mark == "not run" || (mark == "slow" && mode != "full")
    if (!is_skipped) { kind = "commands"; printf "echo 'The block at line %d'\n{ :\n", NR }
  } else if (language == "text" && !is_skipped) {
    kind = "output"
    print "expect <<'END OF OUTPUT'"
  }
  mark = ""
}

function end_block() {
  if (kind == "commands") print "} >\"$output\" 2>&1"
  if (kind == "output") print "END OF OUTPUT"
  is_fenced = is_indented = 0
}

function take(line) { if (kind != "" && line !~ /^scripts\//) print line }

is_fenced { if (/^```/) end_block(); else take($0); next }
is_indented && /^(    |$)/ { take(substr($0, 5)); next }
is_indented { end_block() }
/^```/ { is_fenced = 1; begin_block(substr($0, 4)) }
/^    / && previous ~ /^(<!--.*)?$/ { is_indented = 1; begin_block("sh"); take(substr($0, 5)) }
/^<!-- .* -->$/ { mark = substr($0, 6, length($0) - 9) }
{ previous = $0 }
END { if (is_indented) end_block() }
