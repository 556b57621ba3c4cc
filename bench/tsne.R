# Prints the time, KL divergence and 10-neighbour recall of tsne(), Rtsne and openTSNE.
#
#   Rscript bench/tsne.R [--only-ours] [--threads=2] [--keep=FOLDER] [CASE ...]
#
# The cases are dense, usps and pbmc, which run by default, and large. `--keep` saves the peers'
# maps and times, and reuses any that are there. Needs prismpca, Rtsne, the folder
# PRISMPCA_TEST_DATA, and openTSNE in the Python of PRISMPCA_BENCH_ENV or else on the PATH.
#
# Everyone gets the same 50 columns, perplexity 30 and 750 iterations, of which 250 are exaggerated.
# Rtsne also runs for its default of 1000, which is slower and a little better.

library(prismpca)

arguments <- commandArgs(trailingOnly = TRUE)
option <- function(name, default = NULL) {
  given <- grep(paste0("^--", name, "="), arguments, value = TRUE)
  if (length(given) > 0) sub("^[^=]*=", "", given[[1]]) else default
}
threads <- as.integer(option("threads", 2))
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "R", "inputs.R"))
source(file.path(here, "..", "tests", "testthat", "helper-tsne.R"))

load_object <- function(...) get(load(file.path(Sys.getenv("PRISMPCA_TEST_DATA"), ...))[[1]])
cases <- list(
  dense = function() dense(5000, 50),
  usps = function() pca(load_object("usps", "zip.train.RData")[, -1], 50)$x,
  pbmc = function() {
    loadNamespace("Matrix")
    logs <- log_normalised(load_object("singlecell", "PBMC_sc.RData")$toc)
    pca(logs, 50, observations = "columns")$x
  },
  large = function() dense(100000, 50)
)

timed <- function(code) list(seconds = system.time(map <- code)[["elapsed"]], map = map)

with_rtsne <- function(iterations) {
  function(x) {
    loadNamespace("Rtsne")
    set.seed(1)
    timed(Rtsne::Rtsne(x, pca = FALSE, check_duplicates = FALSE, max_iter = iterations,
                       num_threads = threads)$Y)
  }
}

with_opentsne <- function(x) {
  files <- c(tempfile(), tempfile())
  on.exit(unlink(files))
  writeBin(as.vector(t(x)), files[[1]])
  home <- Sys.getenv("PRISMPCA_BENCH_ENV")
  python <- if (nzchar(home)) file.path(home, "bin", "python") else "python3"
  script <- file.path(here, "workers", "opentsne.py")
  stopifnot(system2(python, shQuote(c(script, files[[1]], ncol(x), threads, files[[2]]))) == 0)
  values <- readBin(files[[2]], "double", 2 * nrow(x) + 1)
  list(seconds = values[[1]], map = matrix(values[-1], ncol = 2, byrow = TRUE))
}

peers <- list(Rtsne = with_rtsne(750), "Rtsne-1000" = with_rtsne(1000), openTSNE = with_opentsne)

run_peer <- function(peer, case, x) {
  if (is.null(option("keep"))) return(peers[[peer]](x))
  dir.create(option("keep"), showWarnings = FALSE)
  file <- file.path(option("keep"), sprintf("%s-%s-%d.rds", case, peer, threads))
  if (!file.exists(file)) saveRDS(peers[[peer]](x), file)
  readRDS(file)
}

chosen <- grep("^--", arguments, value = TRUE, invert = TRUE)
if (length(chosen) == 0) chosen <- c("dense", "usps", "pbmc")
for (case in match.arg(chosen, names(cases), several.ok = TRUE)) {
  set.seed(1)
  x <- cases[[case]]()
  large <- nrow(x) > 10000
  # Rtsne is too slow for the large case.
  rivals <- if (!"--only-ours" %in% arguments) if (large) "openTSNE" else names(peers)
  runs <- c(list(prismpca = timed(tsne(x, threads = threads)$x)),
            lapply(setNames(nm = rivals), run_peer, case, x))
  judge <- map_judge(x, rows = if (large) sample.int(nrow(x), 1000) else seq_len(nrow(x)))
  cat(sprintf("\n%s, %d x %d, %d threads%s\n", case, nrow(x), ncol(x), threads,
              if (large) ", judged on 1000 rows" else ""))
  for (name in names(runs)) {
    quality <- judge(runs[[name]]$map)
    cat(sprintf("  %-11s %7.2f s  %5.1fx ours  KL %.4f  recall %.4f\n", name, runs[[name]]$seconds,
                runs[[name]]$seconds / runs$prismpca$seconds, quality[["kl"]], quality[["recall"]]))
  }
}
