test_that("any number of threads gives the same bits", {
  steep <- 10^-seq(0, 12, length.out = 40L)
  tables <- list(
    tall = noise(30011L, 17L), wide = noise(23L, 20011L), square = noise(301L, 290L),
    steep = with_spectrum(9000L, 40L, steep), steep_wide = with_spectrum(50L, 5000L, steep),
    frame = as.data.frame(counts(9001L, 33L))
  )
  for (name in names(tables)) for (method in c("svd", "eigen")) {
    x <- tables[[name]]
    serial <- pca(x, method = method, threads = 1L)
    for (threads in c(2L, 5L)) {
      expect_same_bits(pca(x, method = method, threads = threads), serial, paste(name, method))
    }
  }
})

test_that("threads change no bit of any other result, on any instruction set", {
  x <- unname(measurements(9001L, 53L))
  weights <- some_weights(9001L)
  results <- function(threads) {
    withr::local_options(prismpca.threads = threads)
    fit <- pca(x, 5L, scale. = TRUE, weights = weights)
    list(fit, pca(x, 5L, observations = "columns"), predict(fit, x), reconstruct(fit),
         center(x, TRUE), covariance(x), correlation(x, weights = weights))
  }
  for (set in instruction_set(all = TRUE)) {
    withr::local_options(prismpca.instruction_set = set)
    expect_true(identical(results(3L), results(1L), num.eq = FALSE), label = set)
  }
})

test_that("every instruction set reads every storage accurately", {
  whole <- counts(523L, 29L)
  weights <- some_weights(523L)
  for (x in list(whole / 3 + 1e9, whole, whole %% 3L == 0L, as.data.frame(whole))) {
    reference <- reference_pca(x, scale. = TRUE, weights = weights)
    for (set in instruction_set(all = TRUE)) {
      withr::local_options(prismpca.instruction_set = set)
      expect_identical(instruction_set(), set)
      fit <- pca(x, 9L, scale. = TRUE, weights = weights)
      expect_accurate_fit(fit, reference = reference, info = set)
      expect_close(predict(fit, x), fit$x, info = set)
      fit <- pca(t(x), scale. = TRUE, weights = weights, observations = "columns")
      expect_accurate_fit(fit, reference = reference, info = set)
    }
  }
})

test_that("the fastest instruction set is the default, and the baseline is always there", {
  withr::local_options(prismpca.instruction_set = NULL)
  sets <- instruction_set(all = TRUE)
  expect_identical(sets, intersect(c("avx512", "avx2", "baseline"), c(sets, "baseline")))
  expect_identical(instruction_set(), sets[[1L]])
})

test_that("a bad setting is an error that names it", {
  for (threads in list(0, -1, 1.5, NA, "2")) {
    expect_refusal(pca(USArrests, threads = threads), "argument", "`threads`")
  }
  withr::with_options(list(prismpca.threads = "all"), {
    expect_refusal(pca(USArrests), "argument", "prismpca.threads")
  })
  withr::local_options(prismpca.instruction_set = "mmx")
  expect_refusal(pca(USArrests), "argument", "prismpca.instruction_set", "baseline")
})

test_that("forked workers can fit after their parent has, on one thread by default", {
  skip_on_os("windows")
  results <- in_new_session(function(x) {
    parent <- pca(x, threads = 2L)$sdev
    pca(x)
    parallel::mclapply(list(NULL, 2L), mc.cores = 2L, function(threads) {
      c(identical(pca(x, threads = threads)$sdev, parent), prismpca:::default_threads() == 1L)
    })
  }, noise(3000L, 60L))
  expect_identical(results, list(c(TRUE, TRUE), c(TRUE, TRUE)))
})

test_that("a time limit stops long work, and the session goes on", {
  results <- in_new_session(function() {
    # The byte compiler would swallow a time limit that struck while it ran.
    compiler::enableJIT(0L)
    before <- pca(USArrests)
    x <- matrix(sin(seq_len(9e6)^2), 3000L)
    stopped <- function(method, threads) {
      on.exit(setTimeLimit())
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      tryCatch(class(pca(x, method = method, threads = threads)), error = conditionMessage,
               interrupt = function(condition) "interrupt")
    }
    Sys.setLanguage("en")
    list(outcomes = c(stopped("eigen", 1L), stopped("eigen", 2L), stopped("svd", 2L)),
         sound = identical(pca(USArrests), before))
  })
  expect_match(results$outcomes, "time limit")
  expect_true(results$sound)
})

test_that("long work reports its progress only when interactive", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  report <- function() {
    report_progress("Factoring", 0.5, environment())
    # Left alone, cli would draw only when its timer fires.
    bar <- environment()$.progress_bar
    if (!is.null(bar)) cli::cli_progress_update(id = bar, force = TRUE)
  }
  withr::local_options(rlang_interactive = FALSE)
  expect_silent(report())
  withr::local_options(rlang_interactive = TRUE)
  expect_match(capture_messages(report()), "Factoring 50%", all = FALSE)
})
