with_gaps <- function(x, share, seed = 5L) {
  x[withr::with_seed(seed, runif(length(x)) < share)] <- NA
  x
}

test_that("impute = \"mean\" is the fit to the filled-in data, on every route", {
  for (x in list(with_gaps(counts(170L, 140L), 0.1), with_gaps(measurements(30L, 70L), 0.1))) {
    weights <- some_weights(nrow(x))
    for (method in c(dense_methods, "krylov")) {
      same <- function(filled, ...) {
        expect_same_fit(pca(x, 3L, impute = "mean", method = method, ...),
                        pca(filled, 3L, method = method, ...), info = method)
      }
      same(mean_filled(x), scale. = TRUE)
      same(mean_filled(x), center = FALSE)
      same(mean_filled(x, weights), weights = weights)
    }
    fit <- pca(x, 3L, impute = "mean")
    expect_same_fit(pca(t(x), 3L, impute = "mean", observations = "columns"), fit)
    expect_same_fit(pca(~., as.data.frame(x), k = 3L, impute = "mean"), fit)
    expect_close(predict(fit, x), fit$x)
    expect_match(printed(fit), paste("Filled", format_count(sum(is.na(x))), "missing values"))
  }
})

test_that("filling with means makes no copy", {
  x <- with_gaps(counts(60000L, 200L), 0.3)
  expect_lt(peak_memory(pca(x, 2L, impute = "mean", threads = 2L)), object.size(x) / 4)
})

test_that("the default error lists the choices that the function has", {
  x <- with_gaps(measurements(20L, 4L), 0.1)
  expect_refusal(pca(x), "missing", "na.omit", "impute = \"lowrank\"")
  expect_false(grepl("impute", conditionMessage(expect_refusal(covariance(x), "missing"))))
})

test_that("wholly empty rows and columns are named, not invented", {
  x <- with_gaps(measurements(20L, 6L), 0.1)
  x[4L, ] <- NA
  for (impute in c("mean", "lowrank")) {
    expect_refusal(pca(x, 2L, impute = impute), "missing", "wholly empty in row `r4`")
    expect_refusal(pca(cbind(x[-4L, ], z = NA), 2L, impute = impute), "missing", "column `z`")
    fit <- pca(x, 2L, impute = impute, na.action = na.exclude)
    expect_close(fit$x[-4L, ], pca(x[-4L, ], 2L, impute = impute)$x)
    expect_refusal(predict(fit, x), "missing", "row `r4`")
    expect_close(predict(fit, x, na.action = na.exclude), fit$x, 1e-4)
  }
})

test_that("impute = \"lowrank\" recovers a low-rank table, whatever its offset and units", {
  full <- with_spectrum(120L, 40L, c(5, 3, 1))
  x <- with_gaps(full, 0.3)
  for (change in list(identity, function(m) m + 1e9, function(m) m * 1e-150)) {
    fit <- pca(change(x), 3L, impute = "lowrank")
    expect_true(fit$imputation$converged)
    expect_lt(max(abs(reconstruct(fit) - change(full))) / diff(range(change(full))), 1e-4)
  }
  expect_match(printed(fit), "low-rank fit, which converged in")
})

test_that("a low-rank fit is the PCA of the data completed by its own reconstruction", {
  x <- with_gaps(measurements(90L, 12L), 0.2)
  for (setting in list(list(), list(scale. = TRUE), list(weights = some_weights(90L)))) {
    fit <- do.call(pca, c(list(x, 2L, impute = "lowrank"), setting))
    completed <- ifelse(is.na(x), reconstruct(fit), x)
    expect_same_fit(fit, do.call(pca, c(list(completed, 2L), setting)), 1e-4)
    expect_close(predict(fit, x), fit$x, 1e-4)
  }
  expect_same_fit(pca(t(x), 2L, impute = "lowrank", observations = "columns"),
                  pca(x, 2L, impute = "lowrank"), 1e-6)
})

test_that("regularisation keeps too large a k from doing worse than the means", {
  full <- with_spectrum(60L, 20L, c(4, 3)) + noise(60L, 20L, 7L)
  x <- with_gaps(full, 0.4)
  error <- function(filled) mean((filled - full)[is.na(x)]^2)
  expect_lt(error(reconstruct(pca(x, 8L, impute = "lowrank"))), 0.8 * error(mean_filled(x)))
})

test_that("impute = \"lowrank\" needs a rank, and changes nothing without gaps", {
  x <- measurements(30L, 5L)
  expect_refusal(pca(with_gaps(x, 0.1), impute = "lowrank"), "argument", "fixed `k` below 5")
  expect_refusal(pca(with_gaps(x, 0.1), variance = 0.5, impute = "lowrank"), "argument", "`k`")
  expect_same_fit(pca(x, 2L, impute = "lowrank"), pca(x, 2L))
})

test_that("rows with gaps land on a complete panel without being pulled to the origin", {
  everyone <- with_spectrum(260L, 500L, c(20, 12)) + noise(260L, 500L, 7L) + 3
  fit <- pca(everyone[1:200, ], 2L)
  truth <- predict(fit, everyone[-(1:200), ])
  gappy <- with_gaps(everyone[-(1:200), ], 0.6)
  slope <- function(impute) sum(predict(fit, gappy, impute = impute) * truth) / sum(truth^2)
  expect_equal(slope("lowrank"), 1, tolerance = 0.02)
  expect_equal(slope("mean"), 0.4, tolerance = 0.05)
  expect_refusal(predict(fit, gappy), "missing", "impute")
})

test_that("a fit with every component fills gaps with their Gaussian conditional means", {
  x <- measurements(200L, 6L)
  row <- x[1L, , drop = FALSE]
  gaps <- c(2L, 5L)
  row[gaps] <- NA
  covariance <- cov(x)
  expected <- colMeans(x)[gaps] +
    drop(covariance[gaps, -gaps] %*% solve(covariance[-gaps, -gaps], (row - colMeans(x))[-gaps]))
  rebuilt <- reconstruct(pca(x, scale. = TRUE), row, impute = "lowrank")
  expect_close(rebuilt[1L, gaps], expected, 1e-9)
  expect_close(rebuilt[-gaps], row[-gaps])
  rebuilt <- reconstruct(pca(x, center = FALSE), row, impute = "mean")
  expect_close(rebuilt[1L, gaps], colMeans(x)[gaps])
})

test_that("gaps that lie only in dropped constants leave nothing to impute", {
  x <- measurements(30L, 5L)
  constant <- c(NA, rep(0.1, 29L))
  fit <- pca(cbind(x, constant), 2L, scale. = TRUE, constant = "drop", impute = "lowrank")
  expect_same_fit(fit, pca(x, 2L, scale. = TRUE))
})
