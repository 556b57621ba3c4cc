# Formats the measurements.

or_blank <- function(x, text) ifelse(is.na(x), "", text)
significant <- function(x) trimws(formatC(signif(x, 3), digits = 3, format = "fg"))
format_ratio <- function(x) or_blank(x, sprintf("%.2fx", x))
format_bytes <- function(x) or_blank(x, sprintf("%.0f MB", x / 1e6))
format_error <- function(x) or_blank(x, sprintf("%.1e", x))
format_share <- function(x) or_blank(x, sprintf("%.0f%%", 100 * x))

format_time <- function(x) {
  unit <- findInterval(x, c(1e-3, 1)) + 1
  ifelse(is.na(x), "failed", paste(significant(x * c(1e6, 1e3, 1)[unit]), c("us", "ms", "s")[unit]))
}

# `columns` is a named list of character vectors. Those that are wholly blank are left out.
print_table <- function(columns, markdown = FALSE) {
  columns <- Filter(function(column) any(nzchar(column)), columns)
  cells <- Map(
    function(name, column, side) format(c(name, column), justify = side),
    names(columns), columns, c("left", rep("right", length(columns) - 1))
  )
  lines <- do.call(paste, c(unname(cells), sep = if (markdown) " | " else "  "))
  if (markdown) {
    lines <- paste("|", lines, "|")
    lines <- append(lines, gsub("[^|]", "-", lines[1]), after = 1)
  }
  writeLines(trimws(lines, "right"))
}

fastest <- function(peers) peers[which.min(peers$seconds)[1], ]

describe_target <- function(job, rows) {
  if (is.na(job$must)) return("")
  peers <- rows[-1, ]
  if (job$against == "R") peers <- peers[!peers$python, ]
  ratio <- fastest(peers)$seconds / rows$seconds[1]
  verdict <- c("below must", "must met", "goal met")[findInterval(ratio, c(job$must, job$goal)) + 1]
  paste0(
    sprintf("must %gx, goal %gx", job$must, job$goal),
    if (job$against == "R") paste0(" over R peers", or_blank(ratio, sprintf(" (%.2fx)", ratio))),
    or_blank(ratio, paste0(": ", verdict))
  )
}

# One row of text about a job.
summarise <- function(job, shape, rows, peak) {
  ours <- rows[1, ]
  peer <- fastest(rows[-1, ])
  gflops <- job$flops * shape$n * shape$p^2 / ours$seconds / 1e9
  # Below 10 MB the share would measure R loading code, not the job.
  spare <- if (isTRUE(ours$input_bytes >= 1e7)) max(0, ours$peak - ours$result_bytes) else NA
  data.frame(
    Job = job$name, Input = sprintf("%d x %d", shape$n, shape$p),
    prismpca = format_time(ours$seconds),
    `Fastest peer` = or_blank(peer$seconds, paste(peer$label, format_time(peer$seconds))),
    Ratio = format_ratio(peer$seconds / ours$seconds), Target = describe_target(job, rows),
    Error = format_error(ours$error), `Extra memory` = format_share(spare / ours$input_bytes),
    `GFLOP/s` = or_blank(gflops, sprintf("%.0f (%s of peak)", gflops, format_share(gflops / peak))),
    check.names = FALSE
  )
}

print_job <- function(rows, summary) {
  print_table(list(
    contender = rows$label, time = format_time(rows$seconds),
    `peak memory` = format_bytes(rows$peak), error = format_error(rows$error),
    `error / allowance` = or_blank(rows$allowance, sprintf("%.2g", rows$allowance)),
    `our speed-up` = format_ratio(c(NA, rows$seconds[-1]) / rows$seconds[1])
  ))
  notes <- c(
    `Over the fastest peer` = summary$Ratio, Target = summary$Target,
    `Memory beyond input and result, as a share of the input` = summary$`Extra memory`,
    `GFLOP/s` = summary$`GFLOP/s`,
    setNames(or_blank(rows$failure, rows$failure), paste(rows$label, "failed"))
  )
  writeLines(paste0(names(notes), ": ", notes)[nzchar(notes)])
}
