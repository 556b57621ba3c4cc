# The hardware and software that a run's figures belong to.

output_of <- function(command) {
  suppressWarnings(system(paste(shQuote(command), collapse = " "), intern = TRUE))
}

cpu_model <- function() {
  info <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  c(sub(".*: ", "", grep("^model name", info, value = TRUE)), Sys.info()[["machine"]])[1]
}

# GFLOP/s, or NA if the probe does not compile.
measure_peak <- function(settings) {
  probe <- tempfile()
  flags <- "-O3 -march=native -ffp-contract=fast -pthread"
  code <- shQuote(file.path(settings$dir, "peak.cpp"))
  compiler <- output_of(c("R", "CMD", "config", "CXX"))
  if (system(paste(compiler, flags, code, "-o", shQuote(probe))) != 0) return(NA)
  as.numeric(output_of(c(probe, settings$threads)))
}

describe_machine <- function(settings, peak) {
  script <- function(name) file.path(settings$dir, "workers", name)
  describe_r <- c("Rscript", "--vanilla", script("describe.R"))
  c(
    sprintf("CPU: %s, %d threads, measured peak %.0f GFLOP/s", cpu_model(), settings$threads, peak),
    paste("Ours:", output_of(c(settings$ours, describe_r, settings$lib, "prismpca"))),
    paste("R peers:", output_of(c(describe_r, .Library, "Rfast", "irlba", "RSpectra"))),
    paste("Python peers:", output_of(c("python", script("worker.py"), "--describe")))
  )
}
