# Times every function through every form of input that it takes, beside its fastest R peer, and
# prints our speed over that peer's. Run it from the repository root, under an R that has prismpca
# and the packages of environment.txt. The peers use that R's BLAS.
#
#   Rscript bench/interfaces.R [PATTERN]    the calls whose names match a regular expression
#
# PRISMPCA_INSTRUCTION_SET  a kernel to use in place of the fastest

library(prismpca)
source("bench/R/kernel.R")
source("bench/R/inputs.R")
source("bench/R/report.R")
source("bench/R/interfaces-calls.R")

sizes <- list(tiny = c(60, 6), tall = c(23000, 130), wide = c(170, 2900))

# Each form holds `x` as users would, and `matrix()` is what a peer must do to read it.
forms <- list(
  matrix = function(x) list(x = x, matrix = identity),
  integer = function(x) {
    x <- round(4 * x)
    storage.mode(x) <- "integer"
    list(x = x, matrix = function(x) x + 0)
  },
  frame = function(x) list(x = as.data.frame(x), matrix = as.matrix),
  sparse = function(x) {
    x[runif(length(x)) > max(0.05, 20 / nrow(x))] <- 0
    list(x = methods::as(x, "CsparseMatrix"), matrix = as.matrix)
  },
  file = function(x) {
    if (!requireNamespace("arrow", quietly = TRUE)) return(NULL)
    path <- tempfile(fileext = ".parquet")
    arrow::write_parquet(as.data.frame(x), path)
    list(x = arrow::open_dataset(path), matrix = function(x) as.matrix(arrow::read_parquet(path)))
  }
)

# The best of three rounds, each of at least 20 ms. A call that takes over a second has one.
seconds <- function(run) {
  once <- function(times) {
    start <- Sys.time()
    for (i in seq_len(times)) run()
    as.double(Sys.time() - start, units = "secs") / times
  }
  first <- once(1)
  if (first > 1) return(first)
  times <- ceiling(0.02 / once(1))
  min(replicate(3, once(times)))
}

# Our time and the fastest peer's, for one call on one form of the data.
compare <- function(call, data) {
  scope <- list2env(list(x = data$x, m = function() data$matrix(data$x)))
  eval(call$setup, scope)
  times <- vapply(c(call$ours, call$peers), function(code) {
    run <- compiler::cmpfun(as.function(list(code), scope))
    suppressWarnings(suppressMessages(seconds(run)))
  }, 0)
  # OpenBLAS's threads spin for a moment after a call.
  Sys.sleep(0.1)
  c(ours = times[[1]], peer = min(times[-1], Inf))
}

cat(R.version.string, instruction_set(), basename(extSoftVersion()[["BLAS"]]), "\n")
pattern <- c(commandArgs(trailingOnly = TRUE), ".")[[1]]

for (size in names(sizes)) {
  set.seed(1)
  x <- dense(sizes[[size]][1], sizes[[size]][2])
  colnames(x) <- paste0("V", seq_len(ncol(x)))
  data <- Filter(length, lapply(forms, function(form) form(x)))
  chosen <- Filter(function(call) size %in% call$sizes, calls[grepl(pattern, names(calls))])
  cells <- lapply(names(data), function(form) {
    vapply(chosen, function(call) {
      if (!form %in% call$forms) return("")
      time <- compare(call, data[[form]])
      ratio <- time[["peer"]] / time[["ours"]]
      paste(format_time(time[["ours"]]), if (is.finite(ratio)) paste0(significant(ratio), "x"))
    }, "")
  })
  cat("\n", size, ": ", nrow(x), " x ", ncol(x), "\n", sep = "")
  if (length(chosen) > 0) print_table(c(list(call = names(chosen)), setNames(cells, names(data))))
}
