skip_on_cran()
skip_if_not_installed("Matrix")

test_that("every compiled function gives the same result when each allocation collects garbage", {
  skip_if(sanitized(), "This needs a session of its own")
  found <- in_new_session(function(core_jobs, x) {
    package <- asNamespace("prismpca")
    compiled <- ls(package, pattern = "^cpp_")
    seen <- new.env()
    # Torture is slow, so it spares the R code, and calls like one that it has seen. Those on a
    # source differ in what they ask R for.
    torture <- function(name, on) {
      original <- package[[name]]
      force(on)
      utils::assignInNamespace(name, ns = package, function(...) {
        arguments <- list(...)
        key <- if (on) name else arguments[[3L]]$product
        fresh <- is.null(seen[[key]]) || inherits(arguments[1L][[1L]], "prism_source")
        seen[[key]] <- TRUE
        before <- gctorture(on && fresh)
        on.exit(gctorture(before))
        original(...)
      })
    }
    jobs <- core_jobs(x)
    run <- function() lapply(jobs, function(job) withr::with_seed(1L, job()))
    calm <- run()
    for (name in compiled) torture(name, TRUE)
    torture("source_product", FALSE)
    package$cpp_physical_memory()
    list(calm = calm, tortured = run(), compiled = compiled, seen = ls(seen))
  }, core_jobs, measurements(40L, 6L))
  expect_identical(found$tortured, found$calm)
  products <- c("gram", "times", "gram_times", "project", "triangle", "squares", "residuals")
  expect_setequal(found$seen, c(found$compiled, products))
})

test_that("threads change no bit of what any compiled function gives", {
  jobs <- core_jobs(measurements(1100L, 70L))
  for (name in names(jobs)) {
    results <- lapply(c(1L, 3L), function(threads) {
      withr::with_options(list(prismpca.threads = threads), withr::with_seed(1L, jobs[[name]]()))
    })
    expect_true(identical(results[[1L]], results[[2L]], num.eq = FALSE), label = name)
  }
})

test_that("an interrupt stops each long loop, with its threads, and the session goes on", {
  skip_on_os("windows")
  found <- in_new_session(function(x) {
    signal <- function() tools::pskill(Sys.getpid(), tools::SIGINT)
    if (tryCatch(is.null(Sys.sleep(signal())), interrupt = function(condition) FALSE)) return(NULL)
    # cli starts a thread of its own.
    loadNamespace("cli")
    frame <- as.data.frame(x[, 1:700])
    tall <- matrix(x, ncol = 30L)
    gaps <- replace(x[1:500, 1:100], seq(1L, 5e4, 3L), NA)
    # Each job is named after the stage in which it is to be interrupted. The core looks ten times a
    # second, so each stage must take far longer than that on any machine.
    jobs <- list(
      "Finding the leading components" = function() pca(x, 300L, method = "krylov"),
      "Imputing, iteration 2" = function() pca(gaps, 10L, impute = "lowrank"),
      "Permuting" = function() choose_rank(x[, 1:20], "parallel", permutations = 1e5),
      "Cross-validating" = function() pc_regression(V1 ~ ., frame, folds = 1000L),
      "Arranging the map" = function() tsne(x[1:300, 1:5], iterations = 1e6),
      "Finding neighbours" = function() tsne(tall, neighbours = "exact"),
      "Measuring from the landmarks" = function() kernel_pca(tall, landmarks = 1000L),
      "Projecting" = function() random_projection(cbind(x, x, x), 4000L)
    )
    # Linux lists a thread for a moment after it has been joined.
    threads <- function() min(replicate(30L, length(c(Sys.sleep(0.01), dir("/proc/self/task")))))
    state <- function() list(pca(x[, 1:40], 2L)$x, threads())
    interrupt <- function(wanted, threads) {
      withr::local_options(prismpca.threads = threads)
      utils::assignInNamespace("report_progress", ns = "prismpca", function(stage, ...) {
        if (stage == wanted) signal()
      })
      tryCatch(class(jobs[[wanted]]()), interrupt = function(condition) "stopped")
    }
    report <- prismpca:::report_progress
    on.exit(utils::assignInNamespace("report_progress", report, "prismpca"))
    before <- state()
    outcomes <- c(sapply(names(jobs), interrupt, 1L), sapply(names(jobs), interrupt, 3L))
    list(outcomes = outcomes, before = before, after = state())
  }, noise(2000L, 1500L))
  skip_if(is.null(found), "R was started in the background, where it ignores interrupts")
  expect_identical(found$outcomes[found$outcomes != "stopped"], found$outcomes[0L])
  expect_identical(found$after, found$before)
})

test_that("with little address space, each job is right or an error, and the session goes on", {
  skip_if(!nzchar(Sys.which("prlimit")), "The limit is set with Linux's prlimit")
  skip_if(grepl("openblas", La_library()), "OpenBLAS ends the process if it lacks memory")
  skip_if(sanitized(), "A sanitizer reserves terabytes of address space")
  # Freed memory goes back to the system, so that it can't serve the next job.
  withr::local_envvar(MALLOC_MMAP_THRESHOLD_ = "32768", MALLOC_TOP_PAD_ = "0")
  found <- in_new_session(function(x) {
    fit <- function(method, threads) pca(x, 5L, method = method, threads = threads)$x
    methods <- c("eigen", "svd", "krylov")
    expected <- lapply(stats::setNames(nm = methods), fit, threads = 1L)
    # The first error loads code, which takes memory.
    try(prismpca:::abort_allocation(), silent = TRUE)
    gc()
    used <- gsub("\\D", "", grep("^VmSize", readLines("/proc/self/status"), value = TRUE))
    room <- 2^25
    system2("prlimit", sprintf("--pid %d --as=%.0f", Sys.getpid(), 1024 * as.double(used) + room))
    attempt <- function(method, spare) {
      gc()
      tryCatch(error = function(error) class(error)[[1L]], {
        ballast <- raw(room - spare)
        format(identical(fit(method, 8L), expected[[method]]))
      })
    }
    # A thread's stack takes 8 MB, so there is never room for all the threads.
    outer(methods, 2^20 * c(1, 3, 7, 13, 32), Vectorize(attempt))
  }, noise(1500L, 300L))
  expect_setequal(setdiff(found, "simpleError"), c("TRUE", "prismpca_error_memory"))
})
