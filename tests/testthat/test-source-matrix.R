shapes <- list(tall = c(150L, 12L), wide = c(14L, 130L))

test_that("a matrix-like object gives the fit in memory, by blocks of either side", {
  local_small_blocks()
  for (shape in shapes) {
    x <- measurements(shape[[1L]], shape[[2L]])
    for (setting in varied_settings(shape[[1L]], shape[[2L]])) {
      info <- paste(shape[[1L]], toString(names(setting)))
      tolerance <- if (identical(setting$method, "krylov")) 1e-6 else 1e-9
      expected <- do.call(pca, c(list(x), setting))
      disk <- on_disk(x)
      expect_fit_as_in_memory(do.call(pca, c(list(disk), setting)), expected, tolerance, info)
      expect_lte(max(disk$store$reads[, 1L] * disk$store$reads[, 2L]), 8 * 64)
      turned <- do.call(pca, c(list(on_disk(t(x)), observations = "columns"), setting))
      expect_same_fit(turned, expected, tolerance, info)
    }
  }
})

test_that("small components, offsets and extreme units keep the promised accuracy", {
  local_small_blocks()
  for (shape in list(c(200L, 11L), c(12L, 200L))) {
    graded <- with_spectrum(shape[[1L]], shape[[2L]], 10^-(0:9))
    cases <- list(graded, graded * 1e150, graded * 1e-140, noise(shape[[1L]], shape[[2L]]) + 1e9)
    for (x in cases) {
      for (method in c("auto", "svd")) expect_accurate_fit(pca(on_disk(x), method = method), x)
    }
    exact <- with_spectrum(shape[[1L]], shape[[2L]], c(1, 0.5, 1e-7))
    expect_close(pca(on_disk(exact), 2L)$residual_ss, pca(exact, 2L)$residual_ss, 1e-6)
  }
})

test_that("`passes` counts the reads, which are few", {
  local_small_blocks(2^15)
  passes <- function(x, ...) {
    disk <- on_disk(x)
    fit <- pca(disk, ...)
    cells <- sum(disk$store$reads[, 1L] * disk$store$reads[, 2L])
    expect_equal(cells / length(x), fit$solver$passes)
    fit$solver$passes
  }
  tall <- measurements(5000L, 20L)
  expect_identical(passes(tall, retx = FALSE), 1L)
  expect_identical(passes(tall), 2L)
  expect_identical(passes(t(tall), k = 2L), 2L)
  wide <- spiked(520L, 1500L, c(900, 500, 300))
  expect_lte(passes(wide, k = 3L, method = "krylov"), 7L)
  expect_accurate_fit(pca(on_disk(wide), 3L, method = "krylov"), wide, tolerance = 1e-8,
                      axis_tolerance = 1e-6)
})

test_that("tall data with many columns is read by columns for its leading components", {
  local_small_blocks(2^12)
  x <- spiked(1200L, 1010L, c(900, 500))
  disk <- on_disk(x)
  expect_same_fit(pca(disk, 2L, method = "krylov"), pca(x, 2L), 1e-6)
  expect_identical(unique(disk$store$reads[, 1L]), 1200L)
  withr::local_options(prismpca.max_memory = 4e6)
  expect_same_fit(pca(disk, 2L, observations = "columns"), pca(t(x), 2L), 1e-6)
})

test_that("gaps are refused, left out or filled as in memory", {
  local_small_blocks()
  for (shape in shapes) {
    n <- shape[[1L]]
    p <- shape[[2L]]
    x <- cbind(measurements(n, p), flat = 3)
    x[cbind(c(n - 1L, 2L, 2L), c(p, 1L, p - 1L))] <- NA
    x[5L, ] <- NA
    x[7:12, 3L] <- NA
    x[4L, "flat"] <- NA
    for (action in list(na.omit, na.exclude)) {
      for (more in list(list(), list(impute = "mean"), list(impute = "mean", method = "svd"),
                        list(weights = some_weights(n), impute = "mean", center = FALSE),
                        list(weights = some_weights(n), scale. = TRUE, constant = "drop"),
                        list(scale. = TRUE, constant = "drop", method = "svd"),
                        list(scale. = TRUE, constant = "drop", impute = "mean"),
                        list(impute = "lowrank"))) {
        setting <- c(list(k = 2L, na.action = action), more)
        expected <- do.call(pca, c(list(x), setting))
        expect_fit_as_in_memory(do.call(pca, c(list(on_disk(x)), setting)), expected,
                                info = paste(n, toString(names(more))))
        expect_close(predict(expected, on_disk(x), na.action = action),
                     predict(expected, x, na.action = action))
      }
    }
    expect_refusal(pca(on_disk(x), impute = "mean"), "missing", "wholly empty in row `r5`")
    expect_close(covariance(on_disk(x), na.action = na.omit), cov(x, use = "complete.obs"))
  }
})

test_that("errors name the place in the whole object", {
  local_small_blocks()
  for (shape in shapes) {
    x <- noise(shape[[1L]], shape[[2L]])
    fit <- pca(x, 2L)
    place <- sprintf("row %d, column %d", shape[[1L]], shape[[2L]])
    last <- function(value) on_disk(replace(x, length(x), value))
    expect_refusal(pca(last(NA)), "missing", place, "impute")
    expect_refusal(predict(fit, last(NA)), "missing", place)
    expect_refusal(pca(last(Inf)), "infinite", place)
    expect_refusal(predict(fit, last(Inf)), "infinite", place)
    expect_refusal(predict(fit, last(Inf), impute = "mean"), "infinite", place)
    expect_refusal(pca(on_disk(cbind(x, NA)), impute = "mean"), "missing", "wholly empty",
                   paste("column", shape[[2L]] + 1L))
    expect_refusal(pca(on_disk(cbind(x, NA)), na.action = na.omit), "missing", "wholly empty")
    expect_refusal(pca(on_disk(cbind(x, NA))), "missing", "wholly empty")
    expect_refusal(pca(on_disk(cbind(x, 1)), scale. = TRUE), "constant", "constant column")
  }
  bytes <- abs(counts(50L, 9L)) %% 256L
  expect_close(covariance(on_disk(`storage.mode<-`(bytes, "raw"))), cov(bytes))
  expect_refusal(pca(on_disk(matrix("a", 50L, 9L))), "type", "is text")
  expect_refusal(pca(on_disk(matrix(0, 0L, 9L))), "shape", "no rows")
  expect_refusal(pca(on_disk(matrix(0, 9L, 0L))), "shape", "no columns")
  failing <- on_disk(x, function(reads) if (reads == 2L) stop("disk {gone}"))
  expect_refusal(pca(failing), "read", "disk {gone}")
})

test_that("predict(), distances() and the estimates take matrix-like objects", {
  local_small_blocks()
  for (shape in shapes) {
    x <- measurements(shape[[1L]], shape[[2L]])
    fit <- pca(x, 3L, scale. = TRUE)
    shuffled <- on_disk(cbind(extra = 1, x[, rev(seq_len(ncol(x)))]))
    expect_close(predict(fit, shuffled, whiten = TRUE), predict(fit, whiten = TRUE))
    expect_close(distances(fit, shuffled), distances(fit, x))
    expect_close(reconstruct(fit, shuffled), reconstruct(fit))
    expect_refusal(predict(fit, on_disk(x[, -2L])), "newdata", "`v2`")
    expect_close(correlation(on_disk(x)), cor(x))
    expect_close(moments(on_disk(x), weights = some_weights(nrow(x))),
                 moments(x, weights = some_weights(nrow(x))))
    expect_close(center(on_disk(x)), center(x))
  }
  x <- measurements(150L, 5L)
  expect_close(logLik(gaussian_fit(on_disk(x))), logLik(gaussian_fit(x)))
  row_wise <- pca(~ exp(v1 / 9) + poly(v2, 2L) + scale(v3) + I(v4 > 0), data = as.data.frame(x))
  expect_true(is_row_wise(attr(row_wise$design$terms, "predvars")))
  expect_close(predict(row_wise, on_disk(x)), row_wise$x)
  for (formula in c(~ I(v1 / max(v1)) + v2, ~ rank(v1) + v2, ~ abs(scale(v1)) + cumsum(v2))) {
    fit <- pca(formula, data = as.data.frame(x))
    expect_close(predict(fit, on_disk(x)), fit$x)
  }
})

test_that("what can't fit in memory is refused before anything is read", {
  disk <- on_disk(noise(3000L, 10L))
  withr::local_options(prismpca.max_memory = 1e5)
  expect_refusal(pca(disk), "memory", "retx = FALSE", "path = ")
  expect_refusal(pca(disk, 2L, impute = "lowrank"), "memory", "lowrank", "reads all of `x`")
  expect_refusal(center(disk), "memory", "reads all of `x`")
  expect_null(disk$store$reads)
  expect_length(pca(disk, retx = FALSE)$sdev, 10L)
})

test_that("the same bits come from any number of threads, and R's random stream is left alone", {
  local_small_blocks(2^16)
  x <- measurements(300L, 900L)
  withr::local_seed(1L)
  stream <- .Random.seed
  for (method in c("eigen", "krylov")) {
    expect_same_bits(pca(on_disk(x), 3L, method = method, threads = 3L),
                     pca(on_disk(x), 3L, method = method, threads = 1L))
  }
  expect_identical(.Random.seed, stream)
})

test_that("a pass shows its progress, and an interrupt stops it", {
  local_small_blocks()
  withr::local_options(rlang_interactive = TRUE, cli.progress_show_after = 0, cli.dynamic = FALSE)
  x <- measurements(150L, 12L)
  shown <- capture_messages(pca(on_disk(x, function(reads) Sys.sleep(0.1))))
  expect_match(shown, "Pass [12]: [a-z ]+ [0-9]+%", all = FALSE)

  withr::local_options(rlang_interactive = FALSE)
  # The fifth read is in the pass that the solver asks for.
  disk <- on_disk(x, function(reads) if (reads == 5L) rlang::interrupt())
  outcome <- tryCatch(pca(disk, 2L, method = "krylov"), interrupt = function(stop) "stopped")
  expect_identical(outcome, "stopped")
  expect_identical(nrow(disk$store$reads), 5L)
})
