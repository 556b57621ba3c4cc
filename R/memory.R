# Jobs that cannot fit are refused before they start: Linux would grant the memory, then end R.

#' The bytes that one call may ask for
#' @noRd
memory_limit <- function() {
  limit <- getOption("prismpca.max_memory")
  if (!is.null(limit)) {
    if (!is.numeric(limit) || !isTRUE(limit > 0)) {
      abort_argument("options(prismpca.max_memory)", "a positive number of bytes", limit)
    }
    return(limit)
  }
  if (is.null(machine$memory)) {
    files <- c("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
    container <- unlist(lapply(files[file.access(files, 4L) == 0L], readLines, n = 1L))
    machine$memory <- min(cpp_physical_memory(), as.double(setdiff(container, "max")))
  }
  min(machine$memory, mem.maxVSize() * 2^20)
}

#' Refuse a job that needs too much memory
#' @param doubles Number: how many values the job must hold.
#' @param what String: what needs them.
#' @param advice String: how to need less.
#' @noRd
check_memory <- function(doubles, what, advice) {
  if (doubles < 1e3 || 8 * doubles <= memory_limit()) return(invisible())
  size <- function(bytes) format(structure(bytes, class = "object_size"), "auto", standard = "SI")
  abort_prism(
    "memory",
    sprintf("%s needs %s of memory, but the limit is %s.", what, size(8 * doubles),
            size(memory_limit())),
    i = paste(advice, collapse = " ")
  )
}

#' Report a solver that outgrew the limit
#' @param bytes Number.
#' @noRd
abort_growth <- function(bytes) {
  check_memory(bytes / 8, "Finding this many components", "Use a smaller `k` or `variance`.")
  abort_allocation()
}

#' Refuse a matrix that is too large
#' @param rows,cols Whole numbers.
#' @param advice String: how to need less.
#' @noRd
check_result_size <- function(rows, cols, advice = "Ask for fewer components with `k`.") {
  check_memory(
    as.double(rows) * cols, sprintf("A %s x %s result", format_count(rows), format_count(cols)),
    advice
  )
}
