chunked <- function(x, sizes, ...) {
  rows <- split(seq_len(nrow(x)), factor(rep(seq_along(sizes), sizes), seq_along(sizes)))
  lapply(rows, function(i) moments(x[i, , drop = FALSE], ...))
}
merged <- function(x, sizes = c(0L, 1L, 17L, 0L, 1L, nrow(x) - 19L), ...) {
  do.call(c, chunked(x, sizes, ...))
}

test_that("moments are the count, the mean and the centred cross-product", {
  x <- measurements(30L, 4L)
  summary <- moments(x)
  expect_identical(summary$n, 30)
  expect_close(summary$mean, colMeans(x))
  expect_close(summary$crossproduct, crossprod(scale(x, scale = FALSE)))
  expect_identical(unserialize(serialize(summary, NULL)), summary)
  expect_identical(object.size(moments(measurements(3000L, 4L))), object.size(summary))
  expect_identical(moments(as.data.frame(x)), summary)
  expect_close(moments(t(x), observations = "columns"), summary)
  expect_identical(moments(summary), summary)
  expect_match(printed(summary), "Moments of 30 observations of 4 variables mean sd v1")
})

test_that("chunks of any size, empty and one-row ones too, merge to the whole in any order", {
  x <- measurements(120L, 6L)
  pieces <- chunked(x, c(0L, 1L, 50L, 0L, 1L, 68L))
  for (order in list(1:6, 6:1, c(2L, 5L, 1L, 3L, 4L, 6L))) {
    total <- do.call(c, pieces[order])
    expect_close(covariance(total), cov(x), 1e-14)
    expect_close(correlation(total), cor(x), 1e-14)
    expect_close(covariance(total, "n"), cov(x) * 119 / 120, 1e-14)
  }
  expect_close(covariance(Reduce(c, chunked(x, rep(1L, 120L)), moments())), cov(x), 1e-14)
  expect_identical(c(moments(), NULL, moments(data.frame()), moments(x)), moments(x))
  expect_true(isSymmetric(correlation(total), tol = 0))
  expect_identical(unname(diag(correlation(total))), rep(1, 6L))
})

test_that("a large offset or an extreme unit costs no accuracy", {
  steps <- round(1024 * noise(300L, 3L)) / 1024
  for (sizes in list(rep(1L, 300L), c(1L, 299L), rep(30L, 10L))) {
    expect_close(covariance(merged(steps + 1e12, sizes)), cov(steps), 1e-14)
    for (unit in c(1e150, 1e-150)) {
      mixed <- in_units(steps, c(unit, 1, 1 / unit))
      expect_close(correlation(merged(mixed, sizes)), cor(steps), 1e-14)
      expect_close(pca(merged(steps * unit, sizes))$sdev / unit, pca(steps)$sdev, 1e-13)
      expect_close(covariance(merged(steps * unit, sizes)) / unit / unit, cov(steps), 1e-14)
    }
  }
  constant <- merged(cbind(steps, 0.1))
  expect_identical(covariance(constant)[4L, ], double(4L))
})

test_that("variables are matched by name", {
  x <- measurements(40L, 4L)
  total <- c(moments(x[1:10, ]), moments(x[11:40, c(3L, 1L, 4L, 2L)]))
  expect_close(covariance(total), cov(x))
  expect_refusal(c(total, moments(x[, -2L])), "schema", "summaries 1 and 2", "`v2`")
  expect_refusal(c(total, total, moments(unname(x))), "schema", "1 and 3", "names")
  expect_refusal(c(moments(unname(x)), moments(unname(x[, -1L]))), "schema", "4 and 3 variables")
  twice <- x[, c(1L, 1L, 2L)]
  expect_refusal(c(moments(twice), moments(twice[, 3:1])), "schema", "repeated")
  expect_identical(c(moments(twice), moments(twice))$n, 80)
  expect_refusal(c(total, x), "argument", "argument 2", "`moments()`")
  expect_refusal(pca(c(NULL, total)), "type", "Start a running total from `moments()`")
  expect_refusal(pca(list(total, total)), "type", "do.call(c, x)")
})

test_that("weights count across chunks, and may be zero for a whole chunk", {
  x <- measurements(60L, 4L)
  weights <- c(double(10L), 1000 * some_weights(20L), some_weights(30L))
  total <- do.call(c, lapply(split(1:60, rep(1:6, each = 10L)), function(i) {
    moments(x[i, ], weights = weights[i])
  }))
  expect_close(covariance(total), cov.wt(x, weights)$cov, 1e-13)
  expect_close(covariance(total, "n"), cov.wt(x, weights, method = "ML")$cov, 1e-13)
  halves <- c(moments(x[1:30, ], weights = rep(0.5, 30L)),
              moments(x[31:60, ], weights = rep(1.5, 30L)))
  expect_close(covariance(halves), cov.wt(x, rep(c(1, 3), each = 30L))$cov, 1e-13)
  expect_close(distances(pca(total, 2L), x),
               distances(pca(x, 2L, weights = weights, retx = FALSE), x), 1e-9)
  expect_refusal(gaussian_fit(total), "argument", "unequal weights")
  expect_match(printed(pca(total)), "weighted")
  expect_refusal(choose_rank(pca(total)), "argument", "unequal `weights`")
  expect_refusal(covariance(total, weights = weights), "argument", "`moments()`")
  expect_refusal(moments(x, weights = rep(1e200, 60L)), "argument", "1e100")
  expect_refusal(covariance(moments(x, weights = double(60L))), "argument", "all be zero")
})

test_that("sparse and integer chunks merge with dense ones", {
  skip_if_not_installed("Matrix")
  x <- counts(60L, 5L) * (noise(60L, 5L) > 0.5)
  total <- c(moments(Matrix::Matrix(x[1:30, ], sparse = TRUE)), moments(x[31:60, ]))
  expect_close(covariance(total), cov(x), 1e-13)
})

test_that("pca() of moments is that of the data, without scores", {
  x <- cbind(measurements(80L, 6L), flat = 2)
  total <- merged(x)
  settings <- list(
    list(k = 3L), list(scale. = TRUE, constant = "drop", denominator = "n"), list(variance = 0.8),
    list(center = FALSE, k = 2L), list(center = 1:7, scale. = 7:1, tol = 0.1)
  )
  for (setting in settings) {
    fit <- do.call(pca, c(list(total), setting))
    expected <- do.call(pca, c(list(x), setting))
    expect_close(fit$sdev, expected$sdev[seq_along(fit$sdev)])
    fields <- c("rotation", "center", "scale", "total_variance", "n", "dropped")
    expect_close(unclass(fit)[fields], unclass(expected)[fields])
    expect_close(predict(fit, x), expected$x)
  }
  expect_refusal(predict(fit), "fit", "made from moments")
  expect_refusal(pca(total, scale. = TRUE), "constant", "`flat`")
  expect_refusal(pca(total, method = "svd"), "argument", "`method`")
  expect_refusal(pca(total, impute = "mean"), "argument", "`impute`")
  expect_identical(ncol(pca(merged(spiked(200L, 20L, c(30, 20))), "auto")$rotation), 2L)
})

test_that("only the components that moments resolve to 1e-6 are returned", {
  sdev <- 10^-seq(0, 9, length.out = 28L)
  x <- with_spectrum(2000L, 28L, sdev) + 1000
  expect_message(fit <- pca(merged(x, rep(20L, 100L))), "Left out 14 components",
                 class = "prismpca_message_unresolved")
  expect_identical(dim(fit$rotation), c(28L, 14L))
  expect_lt(max(abs(fit$sdev / pca(x)$sdev[1:14] - 1)), 1e-6)
  expect_match(printed(fit), "Left out 14 components")
  expect_no_message(pca(merged(x), k = 5L))
  expect_message(wide <- pca(moments(noise(4L, 9L))), "Left out 1 component ")
  expect_length(wide$sdev, 3L)
})

test_that("gaussian_fit() takes moments", {
  x <- measurements(80L, 5L)
  fit <- gaussian_fit(merged(x))
  expect_close(logLik(fit), logLik(gaussian_fit(x)))
  expect_close(fit$covariance, cov(x) * 79 / 80)
  expect_close(predict(fit, x), predict(gaussian_fit(x), x))
  expect_refusal(gaussian_fit(moments(cbind(x, sum = x[, 1L] + x[, 2L]))), "singular", "`sum`")
})

test_that("gaps and too little data are errors, unless rows may be dropped", {
  x <- measurements(40L, 3L)
  x[c(1L, 30L), 2L] <- NA
  expect_refusal(moments(x), "missing", "row `r1`, column `v2`")
  total <- merged(x, na.action = na.omit)
  expect_close(covariance(total), cov(x, use = "complete.obs"))
  expect_match(printed(pca(total)), "Dropped 2 rows")
  expect_refusal(moments(replace(x, 5L, Inf), na.action = na.omit), "infinite", "row `r5`")
  expect_refusal(moments(iris), "type", "`Species`")
  expect_refusal(covariance(moments()), "shape", "no columns")
  expect_refusal(pca(moments(x[0L, ])), "shape", "no rows")
  expect_refusal(covariance(moments(x[2L, , drop = FALSE])), "shape", "only one row")
  expect_refusal(center(total), "type", "prism_moments")
})
