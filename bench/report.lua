-- Prints Markdown tables as their rows come.
local report = { met = 0, missed = 0 }

function report.say(line)
  io.write(line, "\n")
  io.flush()
end

function report.row(...)
  report.say("| " .. table.concat({ ... }, " | ") .. " |")
end

function report.start(title, ...)
  report.say("")
  report.say("### " .. title)
  report.say("")
  report.row(...)
  report.say("|" .. (" --- |"):rep(select("#", ...)))
end

---Three significant digits, without an exponent.
function report.number(value)
  return (value < 9.995 and "%.2f" or value < 99.95 and "%.1f" or "%.0f"):format(value)
end

function report.time(seconds)
  if seconds < 1e-3 then
    return report.number(seconds * 1e6) .. " µs"
  end
  return seconds < 1 and report.number(seconds * 1e3) .. " ms" or report.number(seconds) .. " s"
end

function report.megabytes(bytes)
  return report.number(bytes / 2 ^ 20) .. " MB"
end

---Counts a target, and gives its text.
function report.target(text, met)
  report.met, report.missed = report.met + (met and 1 or 0), report.missed + (met and 0 or 1)
  return met and text or text .. ", **below target**"
end

function report.start_comparisons(title)
  report.start(title, "Work", "Map", "Against", "Ours", "Theirs", "Ratio", "Target")
end

---A row has `work`, `against`, and perhaps a target: `faster` by a factor, or `at_most` a multiple of their time.
function report.compare(row, map, ours, theirs, untargeted)
  local ratio = theirs > ours and not row.at_most and report.number(theirs / ours) .. "x faster"
    or report.number(ours / theirs) .. "x its time"
  local target = ""
  if row.faster and not untargeted then
    target = report.target(("%gx"):format(row.faster), theirs / ours >= row.faster)
  elseif row.at_most and not untargeted then
    target = report.target(("at most %gx"):format(row.at_most), ours / theirs <= row.at_most)
  end
  report.row(row.work, map, row.against, report.time(ours), report.time(theirs), ratio, target)
end

return report
