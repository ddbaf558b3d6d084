# Sums an lcov trace by file, leaving out the lines that call misuse() or require(): only a faulty caller trips those.
# Variables: root, the prefix to drop from paths; missed, the file that lists what was not reached.

function share(hit, all) { return all ? sprintf("%5d/%-5d %6.2f%%", hit, all, 100 * hit / all) : "" }
function row(name, key) {
  printf "%-40s %-19s  %s\n", name, share(hits[key, "line"], counts[key, "line"]),
    share(hits[key, "branch"], counts[key, "branch"])
}
function tally(what, line, is_hit) {
  if (source[line] ~ /(misuse|require)\(/) return
  counts[file, what]++; counts["", what]++
  hits[file, what] += is_hit; hits["", what] += is_hit
  if (!is_hit) print file ":" line ": " what ": " source[line] > missed
}

BEGIN { FS = "[:,]"; printf "" > missed; printf "%-40s %19s  %19s\n", "", "lines", "branches" }
/^SF:/ {
  path = substr($0, 4)
  file = substr(path, length(root) + 1)
  for (line = 1; (getline text < path) > 0; line++) source[line] = text
  close(path)
}
/^DA:/ { tally("line", $2, $3 > 0) }
/^BRDA:/ { tally("branch", $2, $5 + 0 > 0) }
/^end_of_record/ { row(file, file) }
END { row("total", "") }
