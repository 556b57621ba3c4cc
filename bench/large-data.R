# Data on disk, beside reading it and beside its peers. Every figure comes from a fresh process.
#
#   Rscript bench/large-data.R parquet [GB]    a folder of Parquet files, by default 8 GB
#   Rscript bench/large-data.R matrix          the top 10 components of file-backed matrices
#
# Run it with the peers' environment first on PATH. It keeps its data in the benchmarks' cache.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
bench <- dirname(normalizePath(script))
source(file.path(bench, "R", "inputs.R"))
cache <- file.path(Sys.getenv("XDG_CACHE_HOME", "~/.cache"), "prismpca", "data", "large")
dir.create(cache <- path.expand(cache), showWarnings = FALSE, recursive = TRUE)
Sys.unsetenv(c("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"))

# The seconds, peak megabytes of the whole process, and value of a function in a new R process.
measure <- function(fun, ..., packages = character()) {
  worker <- parallel::makePSOCKcluster(1L)
  on.exit(parallel::stopCluster(worker))
  parallel::clusterCall(worker, function(fun, args, packages) {
    lapply(packages, loadNamespace)
    seconds <- system.time(value <- do.call(fun, args))[["elapsed"]]
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(seconds = seconds, peak = as.numeric(gsub("\\D", "", peak)) / 1e3, value = value)
  }, fun, list(...), packages)[[1L]]
}

# The faster of two runs of each of some calls to `measure()`, which take turns.
best_of_two <- function(...) {
  calls <- as.list(substitute(list(...)))[-1L]
  frame <- parent.frame()
  runs <- lapply(1:2, function(run) lapply(calls, eval, frame))
  Map(function(a, b) if (a$seconds <= b$seconds) a else b, runs[[1L]], runs[[2L]])
}

show <- function(results, sdev = NULL) {
  error <- function(result) {
    found <- result$value$sdev[1:10]
    if (is.null(found) || is.null(sdev)) NA else max(abs(found / sdev[1:10] - 1))
  }
  print(data.frame(
    seconds = vapply(results, `[[`, 0, "seconds"),
    peak_mb = round(vapply(results, `[[`, 0, "peak")),
    passes = vapply(results, function(result) c(result$value$passes, NA_real_)[[1L]], 0),
    error = signif(vapply(results, error, 0), 2L)
  ))
}

# Files of 250,000 x 100 doubles, 0.2 GB each, with Arrow's default settings.
parquet_files <- function(count) {
  files <- file.path(cache, sprintf("part-%03d.parquet", seq_len(count)))
  if (all(file.exists(files))) return(files)
  set.seed(0)
  pool <- dense(250000, 100)
  for (i in which(!file.exists(files))) {
    set.seed(i)
    rows <- pool[sample(nrow(pool)), ] + runif(length(pool))
    arrow::write_parquet(as.data.frame(rows), files[[i]])
  }
  files
}

# Arrow's scan of the whole dataset, or of each file with the package's options if that is faster.
read_only <- function(files, by_file) {
  options <- if (by_file) {
    arrow::FragmentScanOptions$create("parquet", use_buffered_stream = TRUE, buffer_size = 2^16,
                                      pre_buffer = FALSE)
  }
  for (some in if (by_file) files else list(files)) {
    reader <- arrow::Scanner$create(arrow::open_dataset(some), batch_size = 41942L,
                                    fragment_scan_options = options)$ToRecordBatchReader()
    batches <- 0L
    while (!is.null(reader$read_next_batch())) {
      if ((batches <- batches + 1L) %% 2L == 0L) gc(full = FALSE)
    }
  }
  list(passes = 1L)
}

fit_parquet <- function(files, method = "auto") {
  fit <- prismpca::pca(arrow::open_dataset(files), 10L, retx = FALSE, method = method)
  list(sdev = fit$sdev, passes = fit$solver$passes, fit = fit)
}

write_scores <- function(files, fit) {
  path <- tempfile()
  on.exit(unlink(path, recursive = TRUE))
  stats::predict(fit, arrow::open_dataset(files), path = path)
  list(passes = 1L)
}

incremental_pca <- function(files) {
  worker <- file.path(bench, "workers", "incremental_pca.py")
  figures <- scan(text = system2("python", shQuote(c(worker, 41942L, files)), stdout = TRUE),
                  quiet = TRUE)
  list(seconds = figures[[1L]], peak = figures[[2L]],
       value = list(sdev = figures[-(1:2)], passes = 1L))
}

run_parquet <- function(gigabytes = 8) {
  for (size in as.numeric(gigabytes) * c(0.1, 1)) {
    files <- parquet_files(max(round(size / 0.2), 1))
    cat(sprintf("\n%.1f GB of Parquet, %d rows x 100\n", sum(file.size(files)) / 1e9,
                250000L * length(files)))
    ours <- c("arrow", "prismpca")
    results <- best_of_two(
      `read the dataset` = measure(read_only, files, FALSE, packages = "arrow"),
      `read each file` = measure(read_only, files, TRUE, packages = "arrow"),
      `pca()` = measure(fit_parquet, files, packages = ours)
    )
    results$`predict(path = )` <- measure(write_scores, files, results$`pca()`$value$fit,
                                          packages = ours)
    results$IncrementalPCA <- incremental_pca(files)
    results$`pca(method = "svd")` <- measure(fit_parquet, files, "svd", packages = ours)
    show(results, results$`pca(method = "svd")`$value$sdev)
  }
}

# Like the peer's time, ours includes starting any workers.
fit_matrix <- function(file, workers = 0L) {
  cluster <- if (workers > 0L) parallel::makePSOCKcluster(workers)
  if (workers > 0L) on.exit(parallel::stopCluster(cluster))
  fit <- prismpca::pca(bigstatsr::big_attach(file), 10L, cluster = cluster)
  list(sdev = fit$sdev, passes = fit$solver$passes)
}

random_svd <- function(file, cores) {
  x <- bigstatsr::big_attach(file)
  # It starts a process beyond `cores`, and would count that against its own limit.
  options(bigstatsr.check.parallel.blas = FALSE, bigstatsr.ncores.max = Inf)
  fit <- bigstatsr::big_randomSVD(x, bigstatsr::big_scale(scale = FALSE), k = 10L, ncores = cores)
  list(sdev = fit$d / sqrt(nrow(x) - 1), passes = 2 * fit$nops + 1)
}

run_matrix <- function() {
  inputs <- alist(dense(20000, 6000), dense(400000, 300), genotypes(4000, 40000))
  for (input in inputs) {
    name <- file.path(cache, gsub("\\W+", "-", deparse1(input)))
    file <- paste0(name, ".rds")
    if (!file.exists(file)) {
      set.seed(1)
      x <- eval(input)
      saveRDS(prismpca::pca(x, 10L, retx = FALSE)$sdev, paste0(name, ".sdev"))
      type <- if (is.integer(x)) "unsigned char" else "double"
      bigstatsr::as_FBM(x, type, backingfile = name)$save()
      rm(x)
    }
    cat("\n", deparse1(input), "\n", sep = "")
    ours <- c("bigstatsr", "prismpca")
    cores <- parallel::detectCores()
    show(best_of_two(
      `pca()` = measure(fit_matrix, file, packages = ours),
      `big_randomSVD()` = measure(random_svd, file, 1L, packages = "bigstatsr"),
      `pca(cluster = )` = measure(fit_matrix, file, cores, packages = ours),
      `big_randomSVD(ncores = )` = measure(random_svd, file, cores, packages = "bigstatsr")
    ), readRDS(paste0(name, ".sdev")))
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
run <- list(parquet = run_parquet, matrix = run_matrix)[[c(arguments, "parquet")[[1L]]]]
invisible(do.call(run, as.list(arguments[-1L])))
